import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { afterEach, beforeEach, describe, it } from 'mocha';

describe('sockets', () => {
  let server;
  let port;

  beforeEach(async () => {
    server = net.createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    ({ port } = server.address());
  });
  afterEach(() => void server.close());

  async function peerOf(client) {
    const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    return peer;
  }

  // The writes are 12 ms apart, and join if the first is not read by then.
  it('each write is one chunk', async () => {
    // Delay "each write is one chunk": ready, 12 ms
    const client = net.connect(port, '127.0.0.1');
    const peer = await peerOf(client);
    const chunks = [];
    client.on('data', (chunk) => chunks.push(String(chunk)));
    // Delay "each write is one chunk": after, 12 ms
    setImmediate(() => {
      peer.write('one\n');
      setTimeout(() => peer.end('two\n'), 12);
    });
    await once(client, 'close');
    assert.deepEqual(chunks, ['one\n', 'two\n']);
  });

  it('each write is one chunk, fixed', async () => {
    const client = net.connect(port, '127.0.0.1');
    const peer = await peerOf(client);
    let text = '';
    client.on('data', (chunk) => (text += chunk));
    peer.write('one\n');
    setTimeout(() => peer.end('two\n'), 12);
    await once(client, 'close');
    assert.equal(text, 'one\ntwo\n');
  });

  // The replies are sent 28 - 10 ms apart.
  it('replies come in order', async () => {
    // Delay "replies come in order": ready, 18 ms
    const first = net.connect(port, '127.0.0.1');
    const firstPeer = await peerOf(first);
    const second = net.connect(port, '127.0.0.1');
    const secondPeer = await peerOf(second);
    const replies = [];
    for (const client of [first, second]) client.on('data', (data) => replies.push(String(data)));
    setTimeout(() => firstPeer.end('first'), 10);
    setTimeout(() => secondPeer.end('second'), 28);
    await Promise.all([once(first, 'close'), once(second, 'close')]);
    assert.deepEqual(replies, ['first', 'second']);
  });

  it('replies come in order, fixed', async () => {
    const first = net.connect(port, '127.0.0.1');
    const firstPeer = await peerOf(first);
    const second = net.connect(port, '127.0.0.1');
    const secondPeer = await peerOf(second);
    setTimeout(() => firstPeer.end('first'), 10);
    setTimeout(() => secondPeer.end('second'), 28);
    const replies = await Promise.all([first.toArray(), second.toArray()]);
    assert.deepEqual(replies.map(String), ['first', 'second']);
  });
});

describe('workers', () => {
  const RAISE_FLAG = `Atomics.store(require('node:worker_threads').workerData, 0, 1)`;

  // The worker has all of the 90 ms to start.
  it('worker raises its flag', async () => {
    const flag = new Int32Array(new SharedArrayBuffer(4));
    // Delay "worker raises its flag": launch, 90 ms
    const exited = once(new Worker(RAISE_FLAG, { eval: true, workerData: flag }), 'exit');
    await sleep(90);
    const raised = Atomics.load(flag, 0);
    await exited;
    assert.equal(raised, 1);
  });

  it('worker raises its flag, fixed', async () => {
    const flag = new Int32Array(new SharedArrayBuffer(4));
    await once(new Worker(RAISE_FLAG, { eval: true, workerData: flag }), 'exit');
    assert.equal(Atomics.load(flag, 0), 1);
  });
});
