// The clock stands while a child works, however it was started, and children share it.
'use strict';

const assert = require('assert');
const { exec, execFile, execFileSync, spawn } = require('child_process');
const { once } = require('events');
const { promisify } = require('util');
const { check, compute, measure } = require('../helpers.cjs');

const run = promisify(execFile);
const shell = promisify(exec);
const child = `'${process.execPath}' '${__filename}' child`;

if (process.argv[2] === 'child') {
  compute(10);
  setTimeout(() => console.log('child'), 5000);
} else {
  check(async () => {
    // Each tick is a chance to jump too early.
    const ticks = setInterval(() => {}, 100);
    const arguments_ = [__filename, 'child'];
    assert.equal(await measure(() => run(process.execPath, arguments_)), 5000);
    assert.equal(await measure(() => run(process.execPath, arguments_, { env: {} })), 5000);
    assert.equal(await measure(() => execFileSync(process.execPath, arguments_)), 5000);
    assert.equal(await measure(() => shell(`env -i ${child} | cat`)), 5000);
    // The shell ends at once, and leaves an orphan.
    assert.equal(await measure(() => shell(`(${child} &)`)), 5000);
    const counting = 'i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done';
    assert.equal(await measure(() => shell(counting)), 0);

    // A child that is stopped or killed while it waits holds nobody up.
    const doomed = spawn(process.execPath, arguments_);
    setTimeout(() => doomed.kill('SIGSTOP'), 1000);
    setTimeout(() => doomed.kill('SIGKILL'), 6000);
    assert.equal(await measure(() => once(doomed, 'exit')), 6000);
    clearInterval(ticks);
  });
}
