// One test or hook of Mocha's: how its function is called, timed and judged.
'use strict';

const binding = require('binding');
const common = require('node/testing/common');

const { LONGEST_DELAY, caught, failFile, imitate, ownFailure, record, timedOut } = common;

/** @typedef {import('node/failures').Failure} Failure */
/** @typedef {import('node/testing/mocha').Suite} Suite */

const { apply } = Reflect;
/** What `this.skip()` throws. */
const SKIP = Object.freeze({ message: 'the test is skipped' });

/**
 * The members that tests, hooks and suites have in common, as a script sees them.
 * @template {object} View
 * @param {{limit: number, retries: number, fullName: string, title: string, setLimit(ms: number): void}} owner
 * @param {View} view
 */
function withSettings(owner, view) {
  /** @type {(read: () => number, write: (value: number) => void) => Function} */
  const setting =
    (read, write) =>
    (/** @type {unknown[]} */ ...args) => {
      if (args.length === 0) return read();
      if (!Number.isInteger(args[0]) && args[0] !== Infinity)
        binding.unsupported('a setting of Mocha that is no whole number');
      write(Number(args[0]));
      return view;
    };
  return Object.assign(view, {
    title: owner.title,
    fullTitle: () => owner.fullName.replaceAll(' > ', ' '),
    timeout: setting(
      () => owner.limit,
      (ms) => owner.setLimit(ms > 0 && ms < LONGEST_DELAY ? ms : 0),
    ),
    retries: setting(
      () => owner.retries,
      (count) => (owner.retries = count),
    ),
    slow: setting(
      () => binding.unsupported("reading Mocha's `slow`"),
      () => {},
    ),
  });
}

class Runnable {
  /** @type {'passed' | 'failed' | 'pending' | undefined} */
  state;
  isPending = false;
  isOnly = false;
  /** @type {((failure?: Failure) => void) | undefined} Ends its latest run. */
  finish;
  /** @type {unknown} */
  #timer;

  /**
   * @param {Suite} suite
   * @param {string} title
   * @param {Function | undefined} callback
   * @param {boolean} isTest
   */
  constructor(suite, title, callback, isTest) {
    this.suite = suite;
    this.title = title;
    this.fullName = suite.parent ? `${suite.fullName} > ${title}` : title;
    this.callback = callback;
    this.takesDone = Boolean(callback?.length);
    this.limit = suite.limit;
    this.retries = suite.retries;
    this.id = isTest ? binding.declareTest(this.fullName) : undefined;
    const view = Object.defineProperty({}, 'state', { get: () => this.state });
    this.view = imitate(
      withSettings(this, view),
      isTest ? 'test' : 'hook',
      `async body ctx currentRetry duration err error file fn globals id isFailed isPassed isPending
       parent pending skip speed sync timedOut titlePath type${isTest ? '' : ' title fullTitle'}`,
    );
  }

  /** @param {number} limit */
  setLimit(limit) {
    this.limit = limit;
    if (this.#timer) this.#restartTimer();
  }

  skip() {
    this.isPending = true;
    if (this.takesDone) this.finish?.();
    throw SKIP;
  }

  /** @param {Failure} failure It comes after the run has ended. */
  failLate(failure) {
    if (this.id === undefined) return failFile(failure);
    this.state = 'failed';
    record(this.id, failure);
  }

  clearTimer() {
    binding.clearTimeout(this.#timer);
  }

  #restartTimer() {
    this.clearTimer();
    const limit = this.limit || LONGEST_DELAY;
    this.#timer = binding.setRunnerTimeout(() => {
      this.finish?.(timedOut(limit));
      this.finish = undefined;
    }, limit);
  }

  /** @type {import('node/testing/common').Wait} Gives the failure, if there is one. */
  run = (resume) => {
    let [hasEnded, hasComplained] = [false, false];
    /** @param {Failure} [failure] */
    const finish = (failure) => {
      if (this.finish === undefined) return;
      if (hasEnded) {
        if (!hasComplained) this.failLate(failure ?? ownFailure('done() is called more than once'));
        hasComplained = true;
        return;
      }
      hasEnded = true;
      this.clearTimer();
      const isLate = binding.stopStopwatch(failure ? 0 : this.limit);
      resume(isLate ? timedOut(this.limit) : failure);
    };
    this.finish = finish;
    if (this.id !== undefined) this.#timer = undefined;
    binding.startStopwatch();
    this.suite.enter(this);
    try {
      if (this.takesDone) this.#callWithDone(finish);
      else this.#call(finish);
    } catch (error) {
      hasComplained = true;
      finish(error === SKIP ? undefined : caught(error));
    }
  };

  /** @param {(failure?: Failure) => void} finish */
  #call(finish) {
    const result = apply(/** @type {Function} */ (this.callback), this.suite.context, []);
    if (!result || typeof result.then !== 'function') return finish();
    this.#restartTimer();
    result.then(
      () => void finish(),
      (/** @type {unknown} */ error) => finish(error === SKIP ? undefined : caught(error)),
    );
  }

  /** @param {(failure?: Failure) => void} finish */
  #callWithDone(finish) {
    this.#restartTimer();
    /** @type {any} */
    let result = undefined;
    /** @param {unknown} [error] */
    const done = (error) => {
      if (error) finish(caught(error));
      else if (typeof result === 'object' && typeof result?.then === 'function')
        finish(ownFailure('it takes a callback, and also returns a promise'));
      else finish();
    };
    result = apply(/** @type {Function} */ (this.callback), this.suite.context, [done]);
  }
}

module.exports = { Runnable, SKIP, withSettings };
