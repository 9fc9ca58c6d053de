// A sleep can measure 1 ms short, but no span of time measures shorter than that.
'use strict';

const assert = require('assert');
const { setTimeout: sleep } = require('timers/promises');
const { check, control, measure } = require('../helpers.cjs');

function shortSleep(ms) {
  control.shortenSleep(ms);
  return sleep(ms);
}

check(async () => {
  for (const ms of [1, 2, 50]) {
    assert.equal(await measure(() => shortSleep(ms)), ms - 1);
    assert.ok((await measure(() => sleep(10))) >= 10);
    assert.equal(await measure(() => sleep(10)), 10);
  }
  const three = await measure(async () => {
    for (let i = 0; i < 3; i++) await shortSleep(10);
  });
  assert.equal(three, 29);
});
