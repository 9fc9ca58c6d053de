// Only the next job of the pool is late, and it does its work late.
'use strict';

const assert = require('assert');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { check, control, measure } = require('../helpers.cjs');

check(async () => {
  const stat = (ms) => {
    control.delayNextJob(ms);
    return measure(() => fs.promises.stat(__filename));
  };
  const delays = [0, 40, 0, 0, 0, 0, 0, 0, 15, 0, 0, 7];
  for (let round = 0; round < 20; round++) {
    assert.deepEqual(await Promise.all(delays.map(stat)), delays);
  }

  const folder = path.join(os.tmpdir(), `late-${process.pid}`);
  control.delayNextJob(10);
  const made = fs.promises.mkdir(folder);
  control.pause(9);
  assert.ok(!fs.existsSync(folder));
  await made;
  fs.rmdirSync(folder);
});
