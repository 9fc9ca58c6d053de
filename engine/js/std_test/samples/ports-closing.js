// From node12.
// A port that closes while it is served still gets its backlog, and so does the far end of one.
const { MessageChannel } = require('worker_threads');
let turn = 0;
(function next() {
  console.log('turn', turn);
  if (turn++ < 4) setImmediate(next);
})();
const { port1, port2 } = new MessageChannel();
port2.on('message', (n) => {
  console.log('message', n);
  if (n === 2) port2.close();
});
for (const n of [1, 2, 3]) port1.postMessage(n);
port1.on('close', () => console.log('port1 closed'));
port2.on('close', () => console.log('port2 closed'));
const other = new MessageChannel();
other.port1.postMessage('before the close');
other.port1.close();
other.port2.on('message', console.log);
other.port2.on('close', () => console.log('far end closed'));
