// The model's test runners take the same steps as the real ones, and pass the same tests.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { json, realNode, run } = require('./commands.cjs');

/** node:test's reporter may leave the start of a line unfinished. */
const stepsIn = (text) => text.match(/@ .*/g);

function assertSameRun(modelled, real, passedForReal) {
  // These two gaps come from the way in which the samples watch the runner.
  const doubts = modelled.warnings.filter((text) => !/may blame|imports a CommonJS/.test(text));
  assert.deepEqual(doubts, []);
  assert.deepEqual(stepsIn(modelled.lines.join('\n')), stepsIn(real.stdout));
  const passed = modelled.tests.filter((each) => !each.skipped && !each.error);
  assert.deepEqual(
    passed.map((each) => each.name.split(' > ').at(-1)).sort(),
    passedForReal.sort(),
  );
  assert.equal(modelled.exitCode > 0, real.status > 0);
}

for (const [file, profiles] of [
  ['tests.node.mjs', ['node20', 'node22', 'node24', 'node26']],
  ['late.node.mjs', ['node22', 'node24', 'node26']],
  ['hooks.node.cjs', ['node22', 'node24', 'node26']],
]) {
  for (const profile of profiles) {
    test(`${file} on ${profile}`, () => {
      const real = run(realNode(profile), '--test-reporter=tap', file);
      const passes = real.stdout.matchAll(/^ *ok \d+ - ([^#\n]+)\n.*\n.*\n(.*)/gm);
      const passed = [...passes].filter(([, , type]) => !type.includes('suite'));

      const modelled = json(undefined, 'run', file, '--profile', profile);

      assertSameRun(
        modelled,
        real,
        passed.map(([, title]) => title),
      );
    });
  }
}

for (const file of ['hooks.mocha.cjs', 'only.mocha.mjs']) {
  test(file, () => {
    const mocha = ['node_modules/.bin/mocha', '--timeout=0', '--reporter=json'];
    const real = run(realNode('node24'), ...mocha, file);
    const report = JSON.parse(real.stdout.replace(/@ .*/g, ''));

    const { tests } = json(1, 'prove', file, '--max-stall', '0');
    const { witness } = tests.find((each) => each.witness);
    const modelled = json(undefined, 'run', file, '--witness', witness);

    assertSameRun(
      modelled,
      real,
      report.passes.map((each) => each.title),
    );
  });
}
