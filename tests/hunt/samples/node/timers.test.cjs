const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { startJob } = require('./job.cjs');

// Two steps of 30 ms leave 20 of the 80.
test('job finishes', async () => {
  const job = startJob();
  await sleep(80);
  assert.equal(job.state, 'done');
});

test('job finishes, fixed', async () => {
  let job;
  await new Promise((resolve) => (job = startJob(resolve)));
  assert.equal(job.state, 'done');
});

// The short timer is last if it starts 30 - 15 ms after the long one.
test('short timer is first', async () => {
  const long = sleep(30, 'long');
  // Delay "short timer is first": start, 15 ms
  const short = sleep(15, 'short');
  const winner = await Promise.race([long, short]);
  // Left pending, it would put the next test's 30 ms timer in a list that Node serves first.
  await long;
  assert.equal(winner, 'short');
});

test('short timer is first, fixed', async () => {
  const short = sleep(15, 'short');
  const long = sleep(30, 'long');
  assert.equal(await Promise.race([long, short]), 'short');
});

// Date and the loop's clock each round down to a millisecond, at different moments.
test('sleep lasts long enough', async () => {
  const start = Date.now();
  // Delay "sleep lasts long enough": date, 1 ms
  await sleep(20);
  assert.ok(Date.now() - start >= 20);
});

test('sleep lasts long enough, fixed', async () => {
  const start = Date.now();
  await sleep(20);
  assert.ok(Date.now() - start >= 19);
});
