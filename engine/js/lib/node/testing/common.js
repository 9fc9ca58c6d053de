// What the imitations of node:test and Mocha share: results, time limits, and the objects that a
// test sees. Each runner is a generator that `drive` steps, since an async function would add
// microtasks of its own.
'use strict';

const binding = require('binding');
const { markResult, unverified } = require('members/doubt');
const { failureOf } = require('node/failures');
const { doubtEngineError } = require('node/uncaught');

/** @typedef {import('node/failures').Failure} Failure */
/** @typedef {(resume: (value?: any) => void) => void} Wait */
/**
 * @template [T=void]
 * @typedef {Generator<Wait, T, any>} Steps
 */

// As TestRunner and TestResult::State number them.
const [NODE, MOCHA] = [1, 2];
const [PASSED, FAILED, SKIPPED] = [1, 2, 3];

const LONGEST_DELAY = 2 ** 31 - 1;
/** Enough stall takes any test past its time limit, which tells nothing about that test. */
const LEAST_STALL_LEFT_OUT = 1000;

/** @param {number} runner */
function useRunner(runner) {
  binding.useRunner(runner);
  if (!binding.ignoresOutput())
    binding.noteGap("the test runner's own report is not modelled; `prove` judges tests");
}

/**
 * @template T
 * @param {Steps<T>} steps
 * @param {(result: T) => void} [done]
 */
function drive(steps, done) {
  /** @param {unknown} [value] */
  const resume = (value) => {
    const next = steps.next(value);
    if (next.done) done?.(next.value);
    else next.value(resume);
  };
  resume();
}

/** @param {unknown} thrown */
function caught(thrown) {
  doubtEngineError(thrown);
  return failureOf(thrown);
}

/** @type {(message: string) => Failure} */
const ownFailure = (message) => [message, ''];

/** @param {number} limit */
function timedOut(limit) {
  binding.assumeStallBelow(
    LEAST_STALL_LEFT_OUT,
    `no stall of ${LEAST_STALL_LEFT_OUT} ms or more takes a test past its runner's time limit`,
  );
  return ownFailure(
    limit < LONGEST_DELAY ? `it takes longer than its time limit of ${limit} ms` : 'it never ends',
  );
}

/**
 * @param {number} id From `declareTest`.
 * @param {Failure | undefined} failure
 * @param {boolean} [isSkipped]
 */
function record(id, failure, isSkipped) {
  if (isSkipped) binding.recordTest(id, SKIPPED);
  else binding.recordTest(id, failure ? FAILED : PASSED, ...(failure ?? []));
}

/** @param {Failure} failure One that the runner lays on no test. */
const failFile = (failure) => record(binding.declareTest(''), failure);

/**
 * Completes an object that a test sees. Any use of a real member that it lacks ends the run, and
 * looking into it is a gap.
 * @template {object} T
 * @param {T} imitation
 * @param {string} label
 * @param {string} lacking Names, separated by spaces.
 */
function imitate(imitation, label, lacking) {
  for (const name of lacking.split(/\s+/)) {
    const refuse = () => binding.unsupported(`${label}.${name}`);
    Object.defineProperty(imitation, name, { get: refuse, set: refuse, configurable: true });
  }
  return markResult(imitation, label);
}

/**
 * @param {Record<string, unknown>} options
 * @param {Record<string, (value: any) => boolean>} verified
 */
function checkOptions(options, verified) {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !(Object.hasOwn(verified, name) && verified[name](value)))
      unverified(`gives the test runner this value of the option ${name}`);
  }
}

module.exports = {
  LONGEST_DELAY,
  MOCHA,
  NODE,
  caught,
  checkOptions,
  drive,
  failFile,
  imitate,
  ownFailure,
  record,
  timedOut,
  useRunner,
};
