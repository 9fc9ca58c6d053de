const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { startJob } = require('../src/job.js');

// The job takes 60 ms, so 80 looks like plenty.
// To fix the test, replace the sleep with `await job.finished`.
test('job finishes', async () => {
  const job = startJob();
  await sleep(80);
  assert.equal(job.state, 'done');
});

test('job starts at once', () => {
  assert.equal(startJob().state, 'running');
});
