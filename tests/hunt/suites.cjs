// The sample suites, for the tests and the benchmark. Each holds flaky tests, and beside each a twin
// whose name ends in ", fixed". A comment above a line says what delay there fails a test, as
// worked out from the code. Where two lines are equally to blame, both have one:
//
//     // Delay "job finishes": callback or start, 20 ms
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const MARK = /^\s*\/\/ Delay "(?<test>.+)": (?<kinds>[a-z ]+), (?<ms>\d+) ms$/;

// Nothing of the runner that runs our own tests may reach the one under test.
const ENVIRONMENT = { PATH: process.env.PATH, HOME: os.homedir(), NO_COLOR: '1' };

/** @param {string} name */
const bin = (name) => ['node', `../../node_modules/.bin/${name}`];
const COMMANDS = {
  node: ['node', '--test'],
  tsx: ['node', '--import', 'tsx', '--test', 'cache.test.ts'],
  mocha: [...bin('mocha'), 'timers.test.cjs', 'io.test.mjs'],
  jest: [...bin('jest'), '--rootDir=.', '--maxWorkers=2'],
  vitest: [...bin('vitest'), 'run', '--no-cache'],
};

/**
 * From each flaky test's title to the delays that fail it.
 *
 * @param {string} folder
 */
function marksIn(folder) {
  const marks = fs
    .readdirSync(folder)
    .filter((file) => /\.[cm]?[jt]s$/.test(file))
    .flatMap((file) =>
      fs
        .readFileSync(path.join(folder, file), 'utf8')
        .split('\n')
        .flatMap((text, index) => {
          const { test, kinds, ms } = MARK.exec(text)?.groups ?? {};
          return test ? { test, file, line: index + 2, kinds: kinds.split(' or '), ms: +ms } : [];
        }),
    );
  return Map.groupBy(marks, ({ test }) => test);
}

/**
 * Those of the titles that a runner's output shows as failed.
 *
 * @param {string} output
 * @param {string[]} titles
 */
function failuresIn(output, titles) {
  const lines = output.split('\n').filter((line) => /^\s*(not ok|✖|●|×|FAIL|\d+\)) /.test(line));
  return titles.filter((title) =>
    lines.some((line) => new RegExp(`${title}(?!, fixed)`).test(line)),
  );
}

const SUITES = Object.entries(COMMANDS).map(([name, command]) => {
  const folder = path.join(__dirname, 'samples', name);
  return { name, command, folder, flaky: marksIn(folder) };
});

module.exports = { ENVIRONMENT, SUITES, failuresIn };
