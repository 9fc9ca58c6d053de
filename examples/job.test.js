// For `tickwise prove`: the first test is flaky, and the second is its fixed twin.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');

function startJob() {
  const job = { state: 'running' };
  job.finished = sleep(30)
    .then(() => sleep(30))
    .then(() => (job.state = 'done'));
  return job;
}

test('is done after 80 ms', async () => {
  const job = startJob();
  await sleep(80);
  assert.ok(job.state === 'done', 'the job is still running');
});

test('is done when it says so', async () => {
  const job = startJob();
  await job.finished;
  assert.equal(job.state, 'done');
});
