// A descriptor is ready late once, and others are not held up.
'use strict';

const assert = require('assert');
const { spawn } = require('child_process');
const { once } = require('events');
const net = require('net');
const { check, control, measure } = require('../helpers.cjs');

check(async () => {
  const server = net.createServer((socket) => {
    socket.on('data', () => setTimeout(() => socket.write('.'), 100));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const clients = [0, 1].map(() => net.connect(server.address().port, '127.0.0.1'));
  await Promise.all(clients.map((client) => once(client, 'connect')));
  const ask = (client) => measure(() => once(client.write('?') && client, 'data'));

  control.delayReadiness(clients[0]._handle.fd, 25);
  assert.deepEqual(await Promise.all(clients.map(ask)), [125, 100]);
  assert.deepEqual(await Promise.all(clients.map(ask)), [100, 100]);
  for (const client of clients) client.end();
  server.close();

  // The other end has hung up by then, which no interest can silence.
  const { stdout } = spawn('echo', ['a']);
  control.delayReadiness(stdout._handle.fd, 30);
  assert.equal(await measure(() => once(stdout, 'data')), 30);
});
