// Each flaky sample is refuted at the line, and with the stall, that its comment works out, and
// really fails on Node. Its fixed twin is proved.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { json, read, realNode } = require('./commands.cjs');

for (const [file, flakyCount, fixedCount] of [
  ['twins.node.mjs', 5, 4],
  ['twins.mocha.cjs', 3, 3],
]) {
  test(file, async (t) => {
    const lines = read(file).split('\n');
    const { tests } = json(1, 'prove', file);
    const fixed = tests.filter(({ name }) => name.endsWith(', fixed'));
    const flaky = tests.filter((each) => !fixed.includes(each));

    assert.deepEqual(
      fixed.map(({ verdict }) => verdict),
      Array(fixedCount).fill('proved'),
    );
    assert.equal(flaky.length, flakyCount);
    for (const { name, verdict, error, stallMs, seenToPass, witness } of flaky) {
      await t.test(name, () => {
        assert.deepEqual([verdict, seenToPass, error.file], ['refuted', true, file]);
        assert.match(lines[error.line - 1], new RegExp(`// Fails with ${stallMs} ms$`));

        const replay = json(0, 'replay', file, '--witness', witness, '--node', realNode('node24'));

        const title = name.split(' > ').at(-1);
        assert.ok(replay.lines.some((line) => /^ *not ok/.test(line) && line.endsWith(title)));
        assert.equal(replay.departures, 0);
      });
    }
  });
}
