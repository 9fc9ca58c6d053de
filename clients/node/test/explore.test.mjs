import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { connect, everySchedule } from 'tickwise';

const client = await connect();
after(() => client.close());

const PATIENT = { timeLimitMs: 60_000 };
const linesOf = ({ orders }) => orders.map(({ lines }) => lines.join(' ')).sort();

function race(loop) {
  loop.setTimeout(() => loop.log('timeout'));
  loop.setImmediate(() => loop.log('immediate'));
}

test('unchanged code has the orders of its script, and each witness replays', async () => {
  const source = `
    const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    wait(2).then(() => console.log('two'));
    wait(1).then(() => process.nextTick(() => console.log('one')));
    setImmediate(async () => console.log(await 'immediate'));`;
  const scenario = (loop) => new Function('console', source)({ log: (line) => loop.log(line) });

  const found = await client.exploreLoop(scenario, { globals: true, ...PATIENT });

  assert.ok(found.complete);
  assert.deepEqual(linesOf(found), linesOf(await client.explore(source, PATIENT)));
  for (const { witness, lines } of found.orders) {
    const loop = await client.createLoop({ witness, globals: true });
    scenario(loop);
    assert.deepEqual((await loop.run()).lines, lines);
  }
});

test('a throw, a rejection and a check after the run each make a failing order', async () => {
  const failing = {
    throws(loop) {
      let isReady = false;
      loop.setImmediate(() => (isReady = true));
      loop.setTimeout(() => assert.ok(isReady, 'too early'));
    },
    rejects(loop) {
      let isReady = false;
      loop.setImmediate(() => (isReady = true));
      loop.sleep(1).then(() => assert.ok(isReady, 'too early'));
    },
    async checks(loop) {
      race(loop);
      assert.equal((await loop.run()).lines[0], 'immediate', 'too early');
    },
  };
  for (const scenario of Object.values(failing)) {
    const { orders, failures } = await client.exploreLoop(scenario, PATIENT);

    assert.deepEqual([orders.length, failures.length], [2, 1]);
    const [{ error, traceback, witness }] = failures;
    assert.match(error.message, /^too early/);
    assert.match(traceback, /explore\.test\.mjs:\d+/);
    await assert.rejects(client.runLoop(scenario, { witness }), /too early/);
    await client.runLoop(scenario);
  }
});

test('a scenario that never finishes fails, and one that awaits real time is refused', async () => {
  const { failures } = await client.exploreLoop(() => new Promise(() => {}), PATIENT);
  assert.match(failures[0].error.message, /ended before the scenario did/);
  const waitsReally = () => sleep(3_600_000, 0, { ref: false });
  await assert.rejects(client.exploreLoop(waitsReally, PATIENT), /something real/);
});

test('real I/O through whenDone is searched as I/O', async () => {
  const found = await client.exploreLoop((loop) => {
    loop.whenDone(readFile(import.meta.filename), () => loop.log('read'));
    loop.setImmediate(() => loop.log('immediate'));
  }, PATIENT);
  assert.deepEqual(linesOf(found), ['immediate read', 'read immediate']);
});

test('reading the clock is searched, and replayed', async () => {
  async function scenario(loop) {
    await loop.sleep(10);
    assert.ok(loop.now() < 12, 'late');
  }
  const { failures } = await client.exploreLoop(scenario, { maxStallMs: 2, ...PATIENT });

  assert.equal(failures.length, 1);
  await client.runLoop(scenario);
  await assert.rejects(client.runLoop(scenario, { witness: failures[0].witness }), /late/);
});

test('a scenario that does not repeat itself is named', async () => {
  let runs = 0;
  function scenario(loop) {
    race(loop);
    loop.setTimeout(() => {}, 5 + ++runs);
  }
  await assert.rejects(client.exploreLoop(scenario, PATIENT), { message: /repeat/ });
});

test('a seed repeats its schedule, and seeds differ', async () => {
  async function firstLine(seed) {
    const loop = await client.createLoop({ seed });
    race(loop);
    return (await loop.run()).lines[0];
  }
  const seeds = Array.from({ length: 20 }, (_, index) => index);
  const first = await Promise.all(seeds.map(firstLine));
  assert.deepEqual(await Promise.all(seeds.map(firstLine)), first);
  assert.equal(new Set(first).size, 2);
});

test('everySchedule fails with a witness, and where the search is incomplete', async () => {
  async function body(loop) {
    race(loop);
    assert.equal((await loop.run()).lines[0], 'immediate', 'too early');
  }
  const { message } = await everySchedule(body, PATIENT)().catch((error) => error);
  const [, witness] = /witness: '(.*)'/.exec(message);
  await assert.rejects(everySchedule(body, { witness })(), /too early/);
  await assert.rejects(everySchedule(race, { maxPaths: 1, ...PATIENT })(), /cannot be ruled out/);
  await everySchedule(race, PATIENT)();
});
