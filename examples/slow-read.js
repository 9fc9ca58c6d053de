// A busy callback holds up a timer: tickwise run examples/slow-read.js --io-latency 95
const fs = require('fs');

const start = Date.now();
setTimeout(() => console.log(`timer after ${Date.now() - start} ms`), 100);
fs.readFile(__filename, () => {
  const end = Date.now() + 10;
  while (Date.now() < end);
});
