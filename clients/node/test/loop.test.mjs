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
  assert.throws(() => loop.setTimeout(100, () => {}), /must be a function/);
  assert.throws(() => loop.startIo(() => {}, { kind: 'disk' }), TypeError);
  loop.busy(-1);
  loop.log('after');
  await assert.rejects(loop.run(), { code: 'INVALID_ARGUMENT', message: /busy_ms/ });
  assert.deepEqual((await loop.run()).lines, ['after']);
});

test('no call ignores an option', async () => {
  const loop = await client.createLoop();
  for (const call of [
    (options) => connect(options),
    (options) => client.createLoop(options),
    (options) => client.runLoop(() => {}, options),
    (options) => client.exploreLoop(() => {}, options),
    (options) => client.run('', options),
    (options) => client.explore('', options),
    (options) => client.check('', '', options),
    (options) => client.prove('', options),
    (options) => client.assertSingleOrder('', options),
    (options) => loop.run(options),
    (options) => loop.advance(options),
    async (options) => loop.io(options),
    async (options) => loop.startIo(() => {}, options),
    async (options) => loop.whenDone(Promise.resolve(), options),
    async (options) => loop.whenDone(Promise.resolve(), () => {}, options),
  ]) {
    await assert.rejects(call({ mispelt: 1 }), { name: 'TypeError', message: /mispelt/ });
    await assert.rejects(call(true), { name: 'TypeError', message: /must be an object/ });
  }
});

test('callbacks get their arguments, and advance takes a number', async () => {
  const loop = await client.createLoop();
  const log = (...values) => loop.log(values.join(''));
  loop.setTimeout(log, 50, 'time', 'out');
  loop.setInterval(log, 60, 'inter', 'val');
  loop.setImmediate(log, 'imme', 'diate');
  loop.nextTick(log, 'ti', 'ck');
  assert.deepEqual((await loop.advance(100)).lines, ['tick', 'immediate', 'timeout', 'interval']);
});

test('a timer that the loop has forgotten keeps its methods', async () => {
  const loop = await client.createLoop();
  loop.register('named', () => loop.log('named'));
  const timers = [loop.setTimeout(() => loop.log('plain'), 5), loop.setTimeout('named', 5)];
  const cleared = loop.setTimeout(() => loop.log('never'), 5);
  cleared.cancel();
  const forget = () => {
    for (let count = 0; count < 1100; count++) loop.setTimeout(() => {}, 1).cancel();
  };
  const refresh = () => [...timers, cleared].forEach((timer) => timer.unref().refresh().ref());
  loop.setTimeout(forget, 10);
  loop.setTimeout(refresh, 20);
  loop.setTimeout(forget, 30);

  assert.deepEqual((await loop.advance()).lines, ['plain', 'named', 'plain', 'named']);
  refresh();
  assert.deepEqual((await loop.run()).lines, ['plain', 'named']);
});

test('a callback whose calls are refused counts as having thrown', async () => {
  const loop = await client.createLoop();
  loop.onUncaughtException((error) => loop.log(error.code));
  loop.setImmediate(() => loop.busy(-1));
  await assert.rejects(loop.run(), /busy_ms/);
  assert.deepEqual((await loop.run()).lines, ['INVALID_ARGUMENT']);
});

test('what is pending is listed, and what has run is exported', async () => {
  const loop = await client.createLoop();
  loop.setTimeout(function retry() {}, 500).unref();
  loop.spawn(async () => loop.log(await loop.sleep(10, 'woke')));
  const { lines } = await loop.advance(20);

  assert.deepEqual(await loop.pending(), [
    { label: 'retry', kind: 'timeout', dueMs: 500, unrefed: true, awaitsCompletion: false },
  ]);
  const { program, ...replay } = await loop.export();
  assert.deepEqual([lines, (await client.run(program, replay)).lines], [['woke'], ['woke']]);
});

test('a broken stream is resumed, and nothing is lost or runs twice', async (t) => {
  const [host, port] = (await serve(t)).split(':');
  const sockets = [];
  const proxy = createServer((socket) => {
    const upstream = createConnection(Number(port), host);
    sockets.push(...[socket, upstream].map((each) => each.on('error', () => {})));
    socket.pipe(upstream).pipe(socket);
  }).listen(0, host);
  await once(proxy, 'listening');
  t.after(() => proxy.close());
  await using proxied = await connect(`${host}:${proxy.address().port}`);
  const loop = await proxied.createLoop();
  let runs = 0;
  loop.setInterval(() => {
    loop.log(String(++runs));
    if (runs === 2 || runs === 4) sockets.splice(0).forEach((socket) => socket.destroy());
  }, 10);

  const { lines, timeMs } = await loop.advance(45);

  assert.deepEqual([lines, timeMs, runs], [['1', '2', '3', '4'], 45, 4]);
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
