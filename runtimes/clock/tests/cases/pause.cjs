// A pause stops one thread, while the others go on.
'use strict';

const assert = require('assert');
const { once } = require('events');
const { Worker, isMainThread, parentPort } = require('worker_threads');
const { check, control, measure } = require('../helpers.cjs');

if (isMainThread) {
  check(async () => {
    const start = Date.now();
    const worker = new Worker(__filename);
    assert.equal(await measure(() => control.pause(100)), 100);
    assert.deepEqual(await once(worker, 'message'), [start + 30]);
    assert.equal(await measure(() => control.pause(0)), 0);
  });
} else {
  control.pause(30);
  parentPort.postMessage(Date.now());
}
