// Waits take their exact time on every clock, and code takes none.
'use strict';

const assert = require('assert');
const { setTimeout: sleep } = require('timers/promises');
const { check, compute, control, measure } = require('../helpers.cjs');

check(async () => {
  assert.ok(performance.now() < 1 && process.uptime() < 0.001);
  assert.equal(Math.floor(performance.timeOrigin), Date.now());
  for (const ms of [1, 7, 600_000]) {
    const start = performance.now();
    assert.equal(await measure(() => sleep(ms)), ms);
    const exact = performance.now() - start;
    assert.ok(exact >= ms && exact < ms + 0.1, `${exact}`);
  }
  assert.equal(await measure(() => compute(20)), 0);
  assert.ok(process.hrtime.bigint() < process.hrtime.bigint());
  const start = control.now();
  for (let i = 0; i < 3000; i++) control.now();
  assert.ok(control.now() - start < 0.001);
});
