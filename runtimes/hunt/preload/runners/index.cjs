// Tells the preload which test is running and how it ended, for node:test, Mocha, Jest and Vitest.
// The preload calls `watchRunners` once in every process and worker, before the user's code loads.
// A runner that is absent, or that no adapter understands, reports nothing and runs as usual.
'use strict';
const { watchJest } = require('./jest.cjs');
const { watchMocha } = require('./mocha.cjs');
const { watchNodeTest } = require('./node_test.cjs');
const { isRunnerCode } = require('./runner_code.cjs');
const { startedByTest } = require('./test_file.cjs');
const { watchVitest } = require('./vitest.cjs');

/**
 * @typedef {object} Place
 * @property {string} file An absolute path.
 * @property {number} line From 1, in the source that the user wrote. 0 if unknown.
 */

/**
 * `file` and `name` together identify a test in every run. A suite is described in the same way,
 * and so is a file as a whole, with an empty name.
 *
 * @typedef {object} Test
 * @property {'node:test' | 'mocha' | 'jest' | 'vitest'} runner
 * @property {string} file The absolute path of the test file that the runner loaded.
 * @property {string} name Its suites' titles and its own, joined by ' > '. The second test of a
 *   name in one file gets ' (2)' added, and so on.
 * @property {Place} place Where it is declared.
 */

/**
 * @typedef {object} Failure
 * @property {string} message One short line, without colours.
 * @property {boolean} timedOut Whether it is only the runner's own time-out.
 */

/**
 * What the adapters need from the preload. Every call is synchronous, in the thread of the test.
 *
 * @typedef {object} Host
 * @property {() => Place | undefined} userPlace The nearest frame of the user's code on the
 *   current stack, through source maps. Asked once for each test, while it is declared.
 * @property {(test: Test) => void} started Before the test's `beforeEach` hooks, and again for each
 *   retry. Tests overlap if they are concurrent or nested. A skipped test is never reported.
 * @property {(test: Test, outcome: Outcome, failure?: Failure) => void} ended Once for each
 *   `started`, unless the process dies first, and after the `afterEach` hooks.
 * @property {(test: Test, failure: Failure) => void} failedOutside A failure that overrules any
 *   `ended`: of a test that had ended, of a suite (in a hook that runs once), or of a file. A
 *   file's failure may only echo that of a test in it.
 * @property {Choice[]} [only] If given, every other test is skipped, and other test files are not
 *   loaded where the runner allows that.
 */

/**
 * `retried` is a failed attempt that the runner will repeat; `skipped`, a test that skipped itself
 * or whose failure the runner ignores.
 *
 * @typedef {'passed' | 'failed' | 'retried' | 'skipped'} Outcome
 */

/**
 * A file, or with `name` the tests in it that have that name or are nested in it.
 *
 * @typedef {{file: string, name?: string}} Choice
 */

/** @param {Host} host */
function watchRunners(host) {
  // A runner that a test starts is part of that test, and may well be meant to fail.
  if (startedByTest()) return;
  watchNodeTest(host);
  watchMocha(host);
  watchJest(host);
  watchVitest(host);
}

module.exports = { watchRunners, isRunnerCode };
