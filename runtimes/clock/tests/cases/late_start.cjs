// Only the next process or worker starts late, and its parent goes on.
'use strict';

const assert = require('assert');
const { spawn } = require('child_process');
const { once } = require('events');
const { Worker } = require('worker_threads');
const { check, control, measure } = require('../helpers.cjs');

async function startThree(delayNext, start) {
  const begin = Date.now();
  const ends = [0, 50, 0].map((ms) => {
    if (ms) delayNext(ms);
    return measure(() => once(start(), 'exit'));
  });
  assert.equal(Date.now(), begin);
  assert.deepEqual(await Promise.all(ends), [0, 50, 0]);
}

check(async () => {
  await startThree(control.delayNextProcess, () => spawn(process.execPath, ['-e', '']));
  for (const shell of ['sh', 'bash']) {
    await startThree(control.delayNextProcess, () => spawn(shell, ['-c', 'env; env; :']));
  }
  await startThree(control.delayNextWorker, () => new Worker('', { eval: true }));
});
