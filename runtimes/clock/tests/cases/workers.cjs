// Workers, Atomics.wait and the thread pool are on the clock.
'use strict';

const assert = require('assert');
const { pbkdf2 } = require('crypto');
const { once } = require('events');
const { promisify } = require('util');
const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');
const { check, measure } = require('../helpers.cjs');

if (isMainThread) {
  check(async () => {
    const ticks = setInterval(() => {}, 100);
    const cell = new Int32Array(new SharedArrayBuffer(4));
    const wait = (ms, outcome) =>
      measure(() => assert.equal(Atomics.wait(cell, 0, 0, ms), outcome));
    assert.equal(await wait(60_000, 'timed-out'), 60_000);

    const worker = new Worker(__filename, { workerData: cell });
    assert.equal(await measure(() => once(worker, 'message')), 3000);
    assert.equal(await wait(60_000, 'ok'), 2000);

    assert.equal(await measure(() => promisify(pbkdf2)('a', 'b', 50_000, 32, 'sha256')), 0);
    clearInterval(ticks);
  });
} else {
  setTimeout(() => parentPort.postMessage('awake'), 3000);
  setTimeout(() => Atomics.notify(workerData, 0), 5000);
}
