// What the cases share.
'use strict';

const control = require('../control.cjs');

/** Resolves to the whole milliseconds that `work` took by Date. */
async function measure(work) {
  const start = Date.now();
  await work();
  return Date.now() - start;
}

/** Uses CPU time without reading a clock that the library replaces. */
function compute(ms) {
  const start = process.cpuUsage();
  for (let used = start; used === start || used.user + used.system < ms * 1000;) {
    used = process.cpuUsage(start);
  }
}

/** Runs a case's body. A body that is never finished prints nothing, and so fails. */
function check(body) {
  body().then(() => console.log('checked'));
}

module.exports = { check, compute, control, measure };
