import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';
import { setTimeout as realSleep } from 'node:timers/promises';

import { TimeoutError, connect } from 'tickwise';

import { NODE, generate, realOrder, start } from './async_programs.mjs';

const client = await connect();
after(() => client.close());

const PROGRAMS = generate(Number(process.env.TICKWISE_ASYNC_PROGRAMS ?? 30));
const REAL = { code: 'FAILED_PRECONDITION', message: /something real.*whenDone/ };

test("random async programs print real Node's order as scenarios", async () => {
  for (const program of PROGRAMS) {
    const expected = await realOrder(program);
    const [direct, unchanged] = [[], []];
    await client.runLoop(async (loop) => {
      start(program, loop, (line) => (direct.push(line), loop.log(line)));
      assert.deepEqual((await loop.run()).lines, expected);
    });
    await client.runLoop(() => start(program, NODE, (line) => unchanged.push(line)), {
      globals: true,
    });
    assert.deepEqual([direct, unchanged], [expected, expected]);
  }
});

test("random async programs print real Node's order when started from outside", async () => {
  for (const program of PROGRAMS) {
    const expected = await realOrder(program, true);
    await using loop = await client.createLoop();
    start(program, loop, (line) => loop.log(line));
    assert.deepEqual((await loop.run()).lines, expected);
  }
});

test('a promise joins the ticks and microtasks that wait on the server', async () => {
  function begin(api, log) {
    api.queueMicrotask(() => {
      log('first microtask');
      api.nextTick(() => log('its tick'));
      Promise.resolve().then(() => log('its promise'));
    });
    api.queueMicrotask(() => log('second microtask'));
    api.nextTick(() => log('tick'));
  }
  const expected = [];
  setImmediate(begin, NODE, (line) => expected.push(line));
  await new Promise(setImmediate);
  const loop = await client.createLoop();
  loop.setImmediate(begin, loop, (line) => loop.log(line));

  assert.deepEqual((await loop.run()).lines, expected);
  assert.equal(expected.length, 5);
});

test('a continuation is a microtask of the callback that woke it', async () => {
  const loop = await client.createLoop();
  const task = loop.spawn(async () => {
    await loop.sleep(30);
    await loop.io({ latencyMs: 12 });
    loop.log('done');
    loop.busy(3);
    return loop.now();
  });
  const [woke, continuation] = (await loop.advance(100)).events.slice(-2);

  assert.deepEqual([woke.kind, continuation.kind], ['io', 'microtask']);
  assert.deepEqual([continuation.scheduledBy, continuation.lines], [woke.sequence, ['done']]);
  assert.deepEqual([await task, loop.now()], [45, 100]);
});

test('a time-out rejects, or is cleared', async () => {
  await client.runLoop(async (loop) => {
    assert.equal(await loop.timeout(loop.sleep(5, 'fast'), 1000), 'fast');
    await assert.rejects(loop.timeout(new Promise(() => {}), 20), TimeoutError);
    loop.onExit(() => loop.log(String(loop.now())));
    assert.deepEqual((await loop.run()).lines, ['25']);
  });
});

test('a rejection that nothing handles is an uncaught exception', async () => {
  const error = new RangeError('mine');
  const [handled, fatal] = [await client.createLoop(), await client.createLoop()];
  const caught = [];
  handled.onUncaughtException((...given) => caught.push(given));
  for (const loop of [handled, fatal]) {
    loop.setImmediate(async () => {
      await loop.sleep(1);
      throw error;
    });
    loop.setTimeout(() => loop.log('later'), 50);
  }

  assert.deepEqual((await handled.run()).lines, ['later']);
  assert.deepEqual(caught, [[error, 'unhandledRejection']]);
  await assert.rejects(fatal.run(), (thrown) => thrown === error);
});

test('awaiting something real is an error, whenever it ends', async () => {
  for (const keepsBusy of [false, true]) {
    const loop = await client.createLoop();
    if (keepsBusy) loop.setInterval(() => {}, 1);
    let task;
    loop.setImmediate(() => {
      task = loop.spawn(async () => {
        await (keepsBusy
          ? readFile(import.meta.filename)
          : realSleep(3_600_000, 0, { ref: false }));
        loop.log('too late');
      });
    });
    await assert.rejects(loop.run(), REAL);
    if (keepsBusy) await task;
  }
});

test('real work that ends between two advances fails the second', async () => {
  const loop = await client.createLoop();
  loop.setTimeout(() => {}, 1000);
  const { promise: gate, resolve: open } = Promise.withResolvers();
  const task = loop.spawn(async () => {
    await Promise.all([readFile(import.meta.filename), gate]);
    loop.log('too late');
  });
  await loop.advance(10);
  open();
  await task;
  await assert.rejects(loop.advance(10), REAL);
});

test('a test may wake a task between two advances', async () => {
  const loop = await client.createLoop();
  const { promise: gate, resolve: open } = Promise.withResolvers();
  const task = loop.spawn(async () => {
    await gate;
    await loop.sleep(5);
    return loop.now();
  });
  await loop.advance(10);
  open();
  await loop.run();
  assert.equal(await task, 15);
});

test('a virtual loop waits for what whenDone is given', async () => {
  await client.runLoop(
    async (loop) => {
      const read = loop.whenDone(readFile(import.meta.filename, 'utf8'), { latencyMs: 7 });
      assert.match(await loop.timeout(read, 8), /^import/);
      await loop.whenDone(() => realSleep(2));
      await assert.rejects(loop.whenDone(readFile(import.meta.dirname)), { code: 'EISDIR' });
      assert.equal(loop.now(), 7);
    },
    { globals: true },
  );
});

test('promise jobs that Node would put off are refused, not misordered', async () => {
  const old = await client.createLoop({ profile: 'node10' });
  old.spawn(() => old.sleep(1).then(() => old.log('first')));
  old.setTimeout(function second() {}, 1);
  await assert.rejects(old.run(), /on node10, "second" runs before the promise jobs/);

  const loop = await client.createLoop();
  loop.onUncaughtException(() => {});
  loop.setImmediate(() => {
    Promise.resolve().then(() => loop.log('job'));
    throw new Error();
  });
  loop.setImmediate(function second() {});
  await assert.rejects(loop.run(), /after a throw, "second" runs before/);

  await client.runLoop((alone) => alone.sleep(1).then(() => alone.sleep(1)), { profile: 'node10' });
});
