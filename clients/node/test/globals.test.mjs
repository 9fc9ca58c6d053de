import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, test } from 'node:test';
import timers from 'node:timers';
import timerPromises, { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { connect, onLoop, withLoop } from 'tickwise';

const client = await connect();
after(() => client.close());

const replaceable = () => [
  ...[setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate],
  ...[timers.setTimeout, sleep, timerPromises.scheduler.wait, AbortSignal.timeout],
  ...[Date, Date.now, Date.prototype.constructor, performance.now, process.hrtime],
  process.hrtime.bigint,
];

test('the globals are restored when the loop ends, fails, is deleted or is refused', async () => {
  const before = replaceable();
  for (const end of [
    (loop) => loop.run(),
    (loop) => loop.delete(),
    (loop) => (setImmediate(assert.fail), assert.rejects(loop.run())),
  ]) {
    const loop = await client.createLoop({ globals: true });
    assert.ok(replaceable().every((each, index) => each !== before[index]));
    await assert.rejects(client.createLoop({ globals: true }), /another loop has the globals/);
    await end(loop);
    assert.deepEqual(replaceable(), before);
  }
  await assert.rejects(client.createLoop({ globals: true, profile: 'node7' }), /node7/);
  await assert.rejects(withLoop(() => assert.fail('mine'))(), /mine/);
  assert.deepEqual(replaceable(), before);
});

test('a test that hangs does not keep the globals from the next', async () => {
  const { promise: started, resolve } = Promise.withResolvers();
  const hanging = withLoop(() => (resolve(), sleep(1)))();
  const evicted = assert.rejects(hanging, /another test has taken the globals/);
  await started;
  await onLoop(() => sleep(3_600_000))();
  await evicted;
});

test(
  'every clock follows the loop',
  onLoop(
    async () => {
      const [performanceMs, hrtime, ns] = [
        performance.now(),
        process.hrtime(),
        process.hrtime.bigint(),
      ];
      await promisify(setTimeout)(86_400_500);

      assert.equal(new Date().toISOString(), '2030-01-02T00:00:00.500Z');
      assert.equal(Date(), String(new Date(Date.now())));
      assert.ok(new Date(0) instanceof Date);
      assert.equal(performance.now() - performanceMs, 86_400_500);
      assert.deepEqual(process.hrtime(hrtime), [86_400, 500e6]);
      assert.equal(process.hrtime.bigint() - ns, 86_400_500_000_000n);
    },
    { startDate: new Date('2030-01-01T00:00:00Z') },
  ),
);

test(
  'a busy-wait ends, and takes its time',
  withLoop(async (loop) => {
    setTimeout(() => loop.log('timeout'), 20);
    setImmediate(() => {
      for (const end = Date.now() + 25; Date.now() < end;);
      setImmediate(() => loop.log('immediate'));
    });
    const { lines } = await loop.run();
    assert.deepEqual([lines, loop.now()], [['timeout', 'immediate'], 25]);
  }),
);

/** The same code runs on real timers and on the loop's. */
async function useTimers() {
  const seen = [];
  const ruler = async (name) => {
    for (let step = 1; step < 9; step++) seen.push(`${name} ${await step}`);
  };
  const timer = setTimeout(
    function (...values) {
      seen.push([this === timer, this.hasRef(), ...values]);
    },
    '1',
    'a',
    'b',
  );
  clearTimeout(+setTimeout(() => seen.push('never'), 1));
  clearImmediate(setImmediate(() => seen.push('never')));
  assert.throws(() => setTimeout('code'), { code: 'ERR_INVALID_ARG_TYPE' });
  await sleep(1);

  const controller = new AbortController();
  const { signal } = controller;
  const aborted = sleep(3_600_000, 'never', { signal }).catch((error) => {
    seen.push([error.name, error.code, error.cause]);
  });
  controller.abort('why');
  await Promise.all([aborted, ruler('abort')]);
  await sleep(1, 0, { signal }).catch(({ name }) => seen.push(name));

  for await (const value of timerPromises.setInterval(1, 'period')) {
    if (seen.push(value) % 2) break;
  }
  const expiring = AbortSignal.timeout(1);
  await timerPromises.scheduler.wait(1);
  await timerPromises.scheduler.yield();
  return [...seen, expiring.reason.name, await timerPromises.setImmediate('value')];
}

test("timers and their promises behave as Node's own", async () => {
  const expected = await useTimers();
  await onLoop(async () => assert.deepEqual(await useTimers(), expected))();
});

test(
  "the client's own calls and deadlines stay on real time",
  withLoop(
    async (loop) => {
      await using second = await connect();
      assert.deepEqual((await second.run('console.log(1)')).lines, ['1']);
      assert.deepEqual(await loop.pending(), []);
      await loop.run();
      assert.equal(loop.now(), 0);
    },
    { startDate: 0 },
  ),
);

test('tickwise/register reaches a function that a module kept', () => {
  const source = `
    const { setTimeout: sleep } = require('node:timers/promises');
    require('tickwise').onLoop(async (loop) => console.log(await sleep(3_600_000, 'woke'), loop.now()))();`;
  const args = ['--require', 'tickwise/register', '-e', source];
  const options = { cwd: import.meta.dirname, encoding: 'utf8' };
  assert.match(execFileSync(process.execPath, args, options), /^woke .*3600000/);
});
