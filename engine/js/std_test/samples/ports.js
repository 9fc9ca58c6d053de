// From node16.
// Messages, their ticks, and the closing of both ends.
const { port1, port2 } = new MessageChannel();
const sent = { list: [1] };
port1.postMessage(sent);
sent.list.push(2);
port2.onmessage = ({ data }) => {
  console.log('port2', data, port2.hasRef());
  port2.postMessage('reply');
  process.nextTick(() => console.log('tick'));
};
port1.once('message', (text) => {
  console.log('port1', text);
  port1.close();
});
port1.on('close', () => console.log('port1 closed'));
port2.on('close', () => console.log('port2 closed'));
let turn = 0;
(function next() {
  console.log('turn', turn);
  if (turn++ < 4) setImmediate(next);
})();
