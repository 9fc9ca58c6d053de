// The order in which Mocha runs suites, tests and hooks. It takes an immediate before each list of
// hooks, even an empty one, and otherwise goes on at once.
'use strict';

const binding = require('binding');
const { doubt, unverified } = require('members/doubt');
const process = require('node/process');
const { caught, drive, failFile, ownFailure, record } = require('node/testing/common');
const { SKIP } = require('node/testing/mocha_runnable');

/** @typedef {import('node/failures').Failure} Failure */
/** @typedef {import('node/testing/mocha').Suite} Suite */
/** @typedef {InstanceType<typeof import('node/testing/mocha_runnable').Runnable>} Runnable */
/**
 * @template [T=void]
 * @typedef {import('node/testing/common').Steps<T>} Steps
 */

/** @type {Runnable | undefined} The latest to begin, which gets the blame for a stray error. */
let current;
/** @type {Runnable[]} Tests that have a result, which a stray error or `done` may yet change. */
let unsettled = [];
let isAborted = false;

/** @type {import('node/testing/common').Wait} */
const nextTurn = (resume) => void binding.setRunnerImmediate(() => resume());

/** @type {(runnable: Runnable) => Steps<Failure | undefined>} */
function* run(runnable) {
  const isQuiet = binding.pendingWork().every((count) => count === 0);
  unsettled = unsettled.filter((test) => {
    const waits = test === runnable || (test.takesDone && !isQuiet);
    if (!waits) binding.endTest(Number(test.id));
    return waits;
  });
  current = runnable;
  return yield runnable.run;
}

/** @type {(test: Runnable, failure?: Failure, isSkipped?: boolean) => void} */
function conclude(test, failure, isSkipped) {
  test.state ??= isSkipped ? 'pending' : failure ? 'failed' : 'passed';
  record(Number(test.id), failure, isSkipped);
  unsettled.push(test);
}

/** @type {(suite: Suite, failure?: Failure) => void} For the tests that will not run now. */
function dropTests(suite, failure) {
  for (const test of suite.tests.splice(0)) conclude(test, failure, !failure || !test.callback);
  for (const inner of suite.suites.splice(0)) dropTests(inner, failure);
}

/**
 * @param {Suite} suite
 * @param {keyof Suite['hooks']} kind
 * @param {Runnable} [test]
 * @returns {Steps<Failure | typeof SKIP | undefined>} Why the list was cut short.
 */
function* runHooks(suite, kind, test) {
  yield nextTurn;
  for (const hook of suite.isPending() ? [] : suite.hooks[kind]) {
    suite.context.currentTest = test?.view;
    const failure = yield* run(hook);
    delete suite.context.currentTest;
    if (hook.isPending) {
      hook.isPending = false;
      if (kind.startsWith('after')) unverified('skips in a hook that follows a test');
      else return SKIP;
    }
    if (failure) return failure;
  }
}

/**
 * Runs the afterEach hooks of `suite` and of those around it.
 * @type {(suite: Suite | undefined, test: Runnable) => Steps<Suite | undefined>}
 * @returns The outermost whose hook failed.
 */
function* runAfterEach(suite, test) {
  let broken;
  for (; suite; suite = suite.parent) {
    const failure = /** @type {Failure} */ (yield* runHooks(suite, 'afterEach', test));
    if (failure) failFile(failure);
    if (failure) broken = suite;
  }
  return broken;
}

/** @type {(test: Runnable) => Steps<Suite | undefined>} Gives the suite that a hook has ended. */
function* runTest(test) {
  for (let retries = 0; ; retries++) {
    for (const suite of test.suite.lineage()) {
      const cut = yield* runHooks(suite, 'beforeEach', test);
      if (!cut) continue;
      conclude(test, cut === SKIP ? undefined : /** @type {Failure} */ (cut), cut === SKIP);
      // For Mocha it is the hook that has failed.
      if (cut !== SKIP) test.state = undefined;
      return (yield* runAfterEach(suite, test)) ?? (cut === SKIP ? undefined : suite);
    }
    const failure = yield* run(test);
    const isRetried = failure && !test.isPending && retries < test.retries;
    if (!isRetried) conclude(test, failure, test.isPending);
    const broken = yield* runAfterEach(test.suite, test);
    if (broken && isRetried) conclude(test, undefined, true);
    if (broken || !isRetried) return broken;
  }
}

/** @type {(suite: Suite) => Steps<Suite | undefined>} Gives a suite around it that has to end too. */
function* runSuite(suite) {
  if (!suite.hasTests()) return undefined;
  const last = suite.tests.at(-1);
  const cut = yield* runHooks(suite, 'before', suite.tests[0]);
  if (cut === SKIP) suite.isSkipped = true;
  else if (cut) dropTests(suite, /** @type {Failure} */ (cut));
  let broken;
  for (let test; !broken && !isAborted && (test = suite.tests.shift());) {
    if (test.callback && !suite.isPending()) broken = yield* runTest(test);
    else conclude(test, undefined, true);
  }
  while (!broken && !isAborted && suite.suites.length > 0)
    broken = yield* runSuite(/** @type {Suite} */ (suite.suites.shift()));
  dropTests(suite);
  suite.isSkipped = false;
  const failure = /** @type {Failure} */ (yield* runHooks(suite, 'after', last));
  if (failure) failFile(failure);
  return broken === suite ? undefined : broken;
}

/** @param {unknown} error */
function blame(error) {
  if (error === SKIP) return;
  const failure = caught(error);
  if (current === undefined) return failFile(failure);
  current.clearTimer();
  if (current.state === 'failed') return;
  if (current.state === undefined && !current.isPending) return current.finish?.(failure);
  current.failLate(failure);
  isAborted ||= !current.isPending;
}

/** @param {Suite} root Its file has loaded. */
function runFile(root) {
  if (binding.pendingWork()[1] > 0)
    doubt('starts work while it loads', "whose turns before Mocha's first test vary", true);
  process.on('uncaughtException', blame);
  // Mocha passes a rejection on to the other listeners, and then drops it.
  process.on('unhandledRejection', () => {
    if (process.listenerCount('unhandledRejection') > 1) unverified('listens for rejections');
  });
  const onExit = () => {
    if (current?.state === undefined)
      current?.failLate(ownFailure('the process exits before it ends'));
  };
  process.on('exit', onExit);
  drive(runSuite(root), () => {
    process.off('uncaughtException', blame).off('exit', onExit);
    current = undefined;
    unsettled = unsettled.filter((test) => test.takesDone || binding.endTest(Number(test.id)));
  });
}

module.exports = { runFile };
