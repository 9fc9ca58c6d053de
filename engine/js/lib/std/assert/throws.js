// The assertions about what a function throws or a promise rejects with.
'use strict';

const { describeDifference, fail, show } = require('std/assert/error');
const { isDeepStrictEqual } = require('std/deep_equal');
const { codes } = require('std/errors');
const { validateFunction } = require('std/validators');

/** Stands for the error when there was none: `undefined` can be thrown. */
const NOTHING = Symbol('nothing thrown');

/** @param {Function} body */
function errorOf(body) {
  validateFunction(body, 'fn');
  try {
    body();
  } catch (error) {
    return require('engine_errors').watchError(error);
  }
  return NOTHING;
}

/** @param {any} value */
const isThenable = (value) =>
  typeof value?.then === 'function' && typeof value.catch === 'function';

/** @param {any} source A promise, or a function that returns one. */
async function rejectionOf(source) {
  const isFunction = typeof source === 'function';
  const promise = isFunction ? source() : source;
  if (!isThenable(promise)) {
    if (isFunction)
      throw codes.ERR_INVALID_RETURN_VALUE('instance of Promise', 'promiseFn', promise);
    throw codes.ERR_INVALID_ARG_TYPE('promiseFn', ['function', 'Promise'], promise);
  }
  try {
    await promise;
  } catch (error) {
    return error;
  }
  return NOTHING;
}

/**
 * @param {any} error
 * @param {any} expected
 */
function describePropertyMismatch(error, expected) {
  const heading = 'Expected values to be strictly deep-equal:';
  if (typeof error !== 'object' || error === null)
    return describeDifference(heading, error, expected);
  const keys = Object.keys(expected).concat(expected instanceof Error ? ['name', 'message'] : []);
  if (keys.length === 0)
    throw codes.ERR_INVALID_ARG_VALUE('error', expected, 'may not be an empty object');
  const matches = (/** @type {string} */ key) =>
    expected[key] instanceof RegExp && typeof error[key] === 'string'
      ? expected[key].test(error[key])
      : key in error && isDeepStrictEqual(error[key], expected[key]);
  if (keys.every(matches)) return undefined;
  const pick = (/** @type {any} */ source) =>
    Object.fromEntries(keys.map((key) => [key, source[key]]));
  return describeDifference(heading, pick(error), pick(expected));
}

/**
 * Why `error` is not what `expected` asks for, or undefined if it is.
 * @param {any} error
 * @param {any} expected A regular expression, an object of properties, a class or a predicate.
 */
function describeMismatch(error, expected) {
  if (expected instanceof RegExp) {
    if (expected.test(String(error))) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${show(String(error))}\n`;
  }
  if (typeof expected !== 'function') return describePropertyMismatch(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) {
    const received =
      error instanceof Error
        ? `"${error.constructor.name}"\n\nError message:\n\n${error.message}`
        : `"${show(error)}"`;
    return `The error is expected to be an instance of "${expected.name}". Received ${received}`;
  }
  const result = expected.call({}, error);
  if (result === true) return undefined;
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : '';
  return `The ${expected.name ? `"${expected.name}" ` : ''}validation function is expected to return "true". Received ${show(result)}${caught}`;
}

/** @param {string} operator */
const nounFor = (operator) => (/reject/i.test(operator) ? 'rejection' : 'exception');

/**
 * @param {string} operator
 * @param {unknown} actual
 * @param {any} [expected] Or the message.
 * @param {unknown} [message]
 */
function expectError(operator, actual, expected, message) {
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw codes.ERR_INVALID_ARG_TYPE('error', ['function', 'Error', 'RegExp', 'Object'], expected);
  }
  if (actual === NOTHING) {
    const details =
      (expected?.name ? ` (${expected.name})` : '') + (message ? `: ${message}` : '.');
    fail({ expected, operator, message: `Missing expected ${nounFor(operator)}${details}` });
  }
  const mismatch = expected && describeMismatch(actual, expected);
  if (mismatch) fail({ actual, expected, operator, message }, mismatch);
}

/**
 * @param {string} operator
 * @param {any} actual
 * @param {any} [expected] Or the message.
 * @param {unknown} [message]
 */
function expectNoError(operator, actual, expected, message) {
  if (actual === NOTHING) return;
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected && describeMismatch(actual, expected)) throw actual;
  const heading = `Got unwanted ${nounFor(operator)}${message ? `: ${message}` : '.'}`;
  fail({ actual, expected, operator, message: `${heading}\nActual message: "${actual?.message}"` });
}

/** @type {Record<string, (source: any, expected?: unknown, message?: unknown) => unknown>} */
module.exports = {
  throws: (body, ...rest) => expectError('throws', errorOf(body), ...rest),
  doesNotThrow: (body, ...rest) => expectNoError('doesNotThrow', errorOf(body), ...rest),
  rejects: async (source, ...rest) => expectError('rejects', await rejectionOf(source), ...rest),
  doesNotReject: async (source, ...rest) =>
    expectNoError('doesNotReject', await rejectionOf(source), ...rest),
};
