// How node:test calls a test's or a hook's function, and lays a stray error on it.
//
// The real runner goes from one function to the next by microtasks alone, and each release takes
// another number of them. That shows only to microtasks of the script's that are still running. So
// ours waits until there are none, and it is a gap if the quickest release would not have.
'use strict';

const binding = require('binding');
const { doubt } = require('members/doubt');
const { caught, ownFailure, timedOut } = require('node/testing/common');

/** @typedef {import('node/failures').Failure} Failure */
/** @typedef {import('node/testing/common').Wait} Wait */

const { apply } = Reflect;
const { then } = Promise.prototype;
const PROMISE = binding.classId(Promise.resolve());
const isPromise = (/** @type {unknown} */ value) => binding.classId(value) === PROMISE;

/** How many microtasks of the script's may follow each other before these begin. */
const [JOBS_BEFORE_HOOK, JOBS_BEFORE_TEST] = [2, 4];

/** @type {Call[]} Those of tests and hooks that are not over, outermost first. */
let active = [];
/** @type {object | undefined} The test, suite or hook whose function is on the stack. */
let caller;
let ownJobs = 0;
let isInScriptsCall = false;

/** @type {Wait} */
function nextJob(resume) {
  ownJobs++;
  binding.queueMicrotask(function testRunner() {
    ownJobs--;
    resume();
  });
}

/**
 * Comes before each step that the script can notice.
 * @param {number} mostJobs
 * @returns {import('node/testing/common').Steps}
 */
function* awaitCalm(mostJobs) {
  for (let jobs = 0; !isInScriptsCall && binding.pendingJobs() > ownJobs; jobs++) {
    if (jobs === mostJobs)
      return doubt('leaves microtasks running as node:test moves on', 'whose pace varies', true);
    yield nextJob;
  }
}

/** @param {() => void} start Steps of the runner that follow at once on a call by the script. */
function startAtOnce(start) {
  const before = isInScriptsCall;
  isInScriptsCall = true;
  try {
    start();
  } finally {
    isInScriptsCall = before;
  }
}

/**
 * @template T
 * @param {object} owner
 * @param {() => T} callback
 */
function callFor(owner, callback) {
  const before = caller;
  caller = owner;
  try {
    return callback();
  } finally {
    caller = before;
  }
}

/** The test, suite or hook that is declaring something; nothing for the file. */
function findDeclarer() {
  if (!caller && active.some((call) => call.isTest))
    doubt('declares a test while another runs', 'whose parent is not followed', true);
  return caller;
}

/**
 * The real runner follows each callback back to the test that began it. Ours knows that only if
 * nothing else was under way, and it is a gap otherwise.
 * @param {number | undefined} since The `scheduledSinceTestStart` of the callback that threw.
 * @returns {Call | undefined}
 */
function findCulprit(since) {
  const predates = Number(since) < 0;
  const call = active.at(predates ? -2 : -1);
  if (call && (predates || !call.isSurelyBehind(since)))
    doubt('throws while other work is under way', 'so node:test may blame another test', true);
  return call;
}

/** One run of a test's or a hook's function. */
class Call {
  /** @type {Failure | undefined} */
  failure;
  isOver = false;
  wasCutShort = false;
  /** @type {(() => void) | undefined} */
  #resume;
  #timer;
  #isAlone = false;
  #isLatest = true;
  #goesOnAtOnce = false;
  #startedInCall = isInScriptsCall;

  /**
   * @param {{isAwaited?: boolean}} owner
   * @param {number | undefined} limit
   * @param {boolean} [isTest]
   */
  constructor(owner, limit, isTest = false) {
    this.owner = owner;
    this.isTest = isTest;
    if (limit === undefined) return;
    this.#timer = binding.setRunnerTimeout(
      () => this.isOver || this.cutShort(timedOut(limit)),
      limit,
    );
    this.#timer.unref();
  }

  /** @type {(wait: (end: () => void) => void) => Wait} Ends early if the call is cut short. */
  #until = (wait) => (resume) => {
    const end = () => {
      if (this.#resume !== end) return;
      this.#resume = undefined;
      if (this.#goesOnAtOnce) startAtOnce(resume);
      else nextJob(resume);
    };
    this.#resume = end;
    wait(end);
  };

  /**
   * @param {Function} callback
   * @param {object} context
   * @param {() => boolean} [hookFollows] A test that throws has its first `afterEach` called at once.
   */
  run = (callback, context, hookFollows) =>
    this.#until((end) => {
      /** @param {unknown} error */
      const fail = (error) => {
        if (!this.isOver) this.failure ??= caught(error);
        end();
      };
      this.#enter();
      const takesDone = callback.length === 2;
      const args = takesDone ? [context, doneFunction(end, fail)] : [context];
      try {
        const result = callFor(this.owner, () => apply(callback, context, args));
        if (takesDone && isPromise(result))
          this.failure ??= ownFailure('it takes a callback, and also returns a promise');
        if (isPromise(result)) apply(then, result, [end, fail]);
        else if (takesDone) return;
        else if (Object(result) === result && 'then' in Object(result))
          Promise.resolve(result).then(end, fail);
        else end();
      } catch (error) {
        this.#goesOnAtOnce = Boolean(hookFollows?.());
        fail(error);
      }
    });

  /** @param {(end: () => void) => void} wait */
  waitFor = (wait) => this.#until(wait);

  #enter() {
    for (const call of active) call.#isAlone = call.#isLatest = false;
    active.push(this);
    const [timers, others] = binding.pendingWork();
    this.#isAlone = others === 0 && timers === active.filter((call) => call.#timer).length;
    binding.noteTestStart();
  }

  /** @param {number | undefined} since As for findCulprit. */
  isSurelyBehind(since) {
    const isOwn = this.#isAlone || (since === 0 && this.#isLatest);
    return isOwn && (!this.#startedInCall || Boolean(this.owner.isAwaited));
  }

  finish() {
    this.isOver = true;
    active = active.filter((call) => call !== this);
  }

  /** @param {Failure} failure */
  cutShort(failure) {
    this.failure ??= failure;
    this.wasCutShort = true;
    this.#resume?.();
  }

  clearLimit() {
    if (this.#timer) binding.clearTimeout(this.#timer);
  }
}

/**
 * @param {() => void} end
 * @param {(error: unknown) => void} fail
 */
function doneFunction(end, fail) {
  let calls = 0;
  return (/** @type {unknown} */ error) => {
    if (++calls === 2) throw new Error('callback invoked multiple times');
    if (calls > 2) return;
    if (error) fail(error);
    else end();
  };
}

module.exports = {
  Call,
  JOBS_BEFORE_HOOK,
  JOBS_BEFORE_TEST,
  awaitCalm,
  callFor,
  findCulprit,
  findDeclarer,
  isPromise,
  nextJob,
  startAtOnce,
};
