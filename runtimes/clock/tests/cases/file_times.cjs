// The times of files agree with Date.
'use strict';

const assert = require('assert');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { setTimeout: sleep } = require('timers/promises');
const { check } = require('../helpers.cjs');

check(async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'times-'));
  const written = new Map();
  for (const ms of [60_000, 1, 20, 1000]) {
    await sleep(ms);
    const file = path.join(folder, `${ms}`);
    fs.writeFileSync(file, '');
    written.set(file, Date.now());
  }
  await sleep(5000);
  for (const [file, date] of written) {
    const { mtime, mtimeMs } = await fs.promises.stat(file);
    assert.equal(mtime.getTime(), date);
    assert.ok(mtimeMs <= date);
  }

  // A time that the program chose stays, even one that the real clock showed during the run.
  const [file] = written.keys();
  for (const chosen of [1000, Math.ceil(performance.timeOrigin) + 2, Date.now()]) {
    fs.utimesSync(file, new Date(chosen), new Date(chosen));
    assert.equal(fs.statSync(file).mtime.getTime(), chosen);
  }
  fs.rmSync(folder, { recursive: true });
});
