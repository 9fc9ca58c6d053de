// Hunts each sample suite once, and holds the findings against the comments in the samples.
'use strict';
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { before, describe, it } = require('node:test');
const { ENVIRONMENT, SUITES, failuresIn } = require('./suites.cjs');

// Each replay starts a whole runner, which makes them most of this test's cost.
const REPLAYS = Number(process.env.TICKWISE_TEST_REPLAYS ?? 2);
const TOLERANCE_MS = 2;

function tickwise({ folder, command }, ...args) {
  const options = { cwd: folder, env: ENVIRONMENT };
  return new Promise((resolve) => {
    execFile(process.env.TICKWISE_BINARY, [...args, '--', ...command], options, (error, out, err) =>
      resolve({ code: error ? error.code : 0, out, err }),
    );
  });
}

async function repeat(times, action) {
  const results = [];
  const work = async () => {
    while (times-- > 0) results.push(await action());
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, work));
  return results;
}

const titleOf = ({ test }) => test.split(' > ').at(-1);
const kindsFound = new Set();

for (const suite of SUITES) {
  describe(suite.name, () => {
    const titles = [...suite.flaky.keys()];
    let report;

    before(async () => {
      const { code, out, err } = await tickwise(suite, 'hunt', '--json', '--seed', '1');
      assert.equal(code, 1, out + err);
      report = JSON.parse(out);
    });

    it('accuses no twin', () => {
      const { flaky, timedOut, broken, unconfirmed } = report;
      assert.deepEqual(
        flaky.filter((flake) => !titles.includes(titleOf(flake))),
        [],
      );
      assert.deepEqual([...timedOut, ...broken, ...unconfirmed], []);
      assert.equal(report.steady + flaky.length, 2 * titles.length);
    });

    for (const [title, marks] of suite.flaky) {
      const found = () =>
        report.flaky.find((flake) => titleOf(flake) === title) ?? assert.fail('It was not found.');

      it(`finds the line and the margin of "${title}"`, () => {
        const { file, line, delays, stallMs } = found();
        const source = fs.readFileSync(path.join(suite.folder, file), 'utf8').split('\n');
        assert.ok(source[line - 1].includes(`('${title}',`), `It is not at ${file}:${line}.`);
        const [delay] = delays;
        const isRight = (mark) =>
          mark.file === delay.file &&
          mark.line === delay.line &&
          mark.kinds.includes(delay.kind) &&
          Math.abs(mark.ms - stallMs) <= TOLERANCE_MS;
        assert.ok(delays.length === 1 && marks.some(isRight), JSON.stringify({ delays, marks }));
        kindsFound.add(delay.kind);
      });

      it(`fails "${title}" with its token, ${REPLAYS} times of ${REPLAYS}`, async () => {
        const { token } = found();
        for (const run of await repeat(REPLAYS, () => tickwise(suite, 'exec', '--token', token))) {
          assert.deepEqual(failuresIn(run.out + run.err, titles), [title], run.out + run.err);
          assert.equal(run.code, 1);
        }
      });
    }
  });
}

it('has 20 flaky tests, which need every kind of point', () => {
  assert.equal(SUITES.flatMap(({ flaky }) => [...flaky.keys()]).length, 20);
  const kinds = ['after', 'callback', 'date', 'launch', 'pool', 'ready', 'start'];
  assert.deepEqual([...kindsFound].sort(), kinds);
});
