// From node8.
const euro = Buffer.from('€\n');
process.stdout.write(euro.slice(0, 1));
process.stdout.write(euro.slice(1));
process.stdout.write(Buffer.alloc(0));
process.stdout.write('caf\xe9\n', 'latin1');
require('fs').writeSync(1, Buffer.from([97, 255, 10]));
console.log('half of a pair: \ud83d');
