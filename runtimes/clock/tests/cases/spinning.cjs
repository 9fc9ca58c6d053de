// Code that spins until a time has passed ends at that time.
'use strict';

const assert = require('assert');
const { readFile } = require('fs/promises');
const { setImmediate: immediate } = require('timers/promises');
const { check, measure } = require('../helpers.cjs');

function spinOn(read, ms) {
  for (const end = read() + ms; read() < end;);
}

async function repeatUntilTimer(step, ms) {
  let firedAt;
  const start = Date.now();
  setTimeout(() => (firedAt = Date.now()), ms);
  while (firedAt === undefined) await step();
  return firedAt - start;
}

check(async () => {
  assert.equal(await measure(() => spinOn(Date.now, 30)), 30);
  assert.equal(await measure(() => spinOn(() => performance.now(), 4.5)), 5);
  assert.equal(await repeatUntilTimer(immediate, 20), 20);
  assert.equal(await repeatUntilTimer(() => readFile(__filename), 20), 20);
});
