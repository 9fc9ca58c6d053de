import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createConnection, createServer } from 'node:net';
import { after, test } from 'node:test';

import { UnfinishedError, connect } from 'tickwise';

import { serve } from './support.mjs';

const client = await connect();
after(() => client.close());

test('advance runs only what is due', async () => {
  const loop = await client.createLoop();
  const interval = loop.setInterval(() => loop.log('interval'), 10);
  loop.setTimeout(() => loop.log('timeout'), 25);

  const { lines, reason, timeMs, events } = await loop.advance({ durationMs: 27 });

  assert.deepEqual(lines, ['interval', 'interval', 'timeout']);
  assert.deepEqual([reason, timeMs, events.at(-1).phase], ['goal_reached', 27, 'timers']);
  interval.cancel();
  assert.deepEqual((await loop.run()).lines, []);
});

test('a timer that has fired can be refreshed', async () => {
  const loop = await client.createLoop();
  const timer = loop.setTimeout(() => loop.log('fired'), 5);
  await loop.advance();
  timer.refresh();
  assert.deepEqual((await loop.run()).lines, ['fired']);
});

test('a thrown value goes to the listener, or else to the caller', async () => {
  const error = new RangeError('mine');
  const [handled, fatal] = [await client.createLoop(), await client.createLoop()];
  const caught = [];
  handled.onUncaughtException((thrown) => caught.push(thrown));
  for (const loop of [handled, fatal]) loop.setImmediate(() => assert.fail(error));

  assert.equal((await handled.run()).exitCode, 0);
  assert.equal(caught[0], error);
  await assert.rejects(fatal.run(), (thrown) => thrown === error);
});

test('an endless loop stops at its budget', async () => {
  const loop = await client.createLoop();
  loop.setInterval(() => {}, 1);
  await assert.rejects(loop.run({ maxCallbacks: 20 }), UnfinishedError);
});

test('mistakes are refused, at once or at the next await', async () => {
  const loop = await client.createLoop();
  assert.throws(() => loop.setImmediate(async () => {}), TypeError);
  assert.throws(() => loop.startIo(() => {}, { kind: 'disk' }), TypeError);
  loop.busy(-1);
  loop.log('after');
  await assert.rejects(loop.run(), { code: 'INVALID_ARGUMENT', message: /busy_ms/ });
  assert.deepEqual((await loop.run()).lines, ['after']);
});

const VANISHING_CLIENT = `
  import { connect } from 'tickwise';
  const loop = await (await connect(process.argv[1])).createLoop();
  console.log(loop.id);
  loop.register('work', () => process.exit());
  loop.setTimeout('work', 1);
  loop.setTimeout('work', 2);
  await loop.run();`;

test('another client takes over from one that vanished', async (t) => {
  const address = await serve(t);
  const args = ['--input-type=module', '-e', VANISHING_CLIENT, address];
  const id = execFileSync(process.execPath, args, { cwd: import.meta.dirname, encoding: 'utf8' });
  await using successor = await connect(address);
  const loop = successor.openLoop(id.trim());
  await assert.rejects(loop.resume(), /"work" is due/);
  const repeats = [];
  loop.register('work', () => repeats.push(loop.isRepeat));

  assert.equal((await loop.resume()).exitCode, 0);
  assert.deepEqual(repeats, [true, false]);
});

test('a real file and a real socket on the wall clock', async (t) => {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const receiver = createConnection(listener.address().port, '127.0.0.1');
  const [sender] = await once(listener, 'connection');
  t.after(() => listener.close());
  await using loop = await client.createLoop({ clock: 'wall' });

  function onData(error, [data]) {
    loop.log(String(data));
    loop.setTimeout(() => loop.log('timeout'));
    loop.setImmediate(() => loop.log('immediate'));
  }
  loop.whenDone(readFile(import.meta.filename, 'utf8'), (error, text) => {
    loop.log(text.slice(0, 6));
    loop.whenDone(once(receiver, 'data'), onData, { kind: 'socket' });
    loop.setTimeout(() => sender.end('from a socket'), 20);
  });
  const { lines, timeMs } = await loop.run();

  assert.deepEqual(lines, ['import', 'from a socket', 'immediate', 'timeout']);
  assert.ok(timeMs >= 20);
  const watched = await Array.fromAsync(loop.watch(), (event) => event.lines);
  assert.deepEqual(watched.flat(), lines);
});

test('I/O may finish before the server has heard of it', async () => {
  const loop = await client.createLoop({ clock: 'wall' });
  loop.setImmediate(() => loop.whenDone(Promise.reject('early'), (error) => loop.log(error)));
  assert.deepEqual((await loop.run()).lines, ['early']);
});
