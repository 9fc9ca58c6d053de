// What is sent over loopback arrives before the clock moves.
'use strict';

const assert = require('assert');
const dgram = require('dgram');
const { once } = require('events');
const net = require('net');
const { setImmediate: immediate } = require('timers/promises');
const { check, measure } = require('../helpers.cjs');

// Answers each line, 1,000 ms after its end.
function answer(socket) {
  socket.on('data', (data) => data.includes('\n') && setTimeout(() => socket.write('.'), 1000));
}

async function talk(...address) {
  const server = net.createServer(answer).listen(...address);
  await once(server, 'listening');
  const { port } = server.address();
  const client = port ? net.connect(port, '127.0.0.1') : net.connect(...address);
  // A second small write is what the kernel would hold back.
  for (let round = 0; round < 30; round++) {
    client.write('a');
    await immediate();
    client.write('\n');
    assert.equal(await measure(() => once(client, 'data')), 1000);
  }
  client.write(`${'a'.repeat(8 << 20)}\n`);
  assert.equal(await measure(() => once(client, 'data')), 1000);
  client.end();
  server.close();
}

check(async () => {
  const ticks = setInterval(() => {}, 500);
  await talk(0, '127.0.0.1');
  await talk(`\0tickwise-clock-test-${process.pid}`);

  const socket = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  setTimeout(() => socket.send('a', socket.address().port, '127.0.0.1'), 1000);
  assert.equal(await measure(() => once(socket, 'message')), 1000);
  socket.close();
  clearInterval(ticks);
});
