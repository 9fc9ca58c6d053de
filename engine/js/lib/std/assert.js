// The `assert` module.
'use strict';

const { guard } = require('members/guard');
const { defineUnmodelled } = require('properties');
const { AssertionError, fail, show } = require('std/assert/error');
const { isDeepEqual, isDeepStrictEqual } = require('std/deep_equal');
const { codes } = require('std/errors');

/** @param {unknown[]} args The value and a message. */
function ok(...args) {
  const [actual, message] = args;
  if (actual) return;
  const failure = { actual, expected: true, operator: '==', message };
  if (args.length === 0) fail(failure, 'No value argument passed to `assert.ok()`');
  fail(failure, 'The expression evaluated to a falsy value');
}

/**
 * @param {string} operator
 * @param {(actual: unknown, expected: unknown) => boolean} test
 * @param {boolean} wanted
 * @returns {(...args: unknown[]) => void}
 */
const comparison =
  (operator, test, wanted) =>
  (...args) => {
    if (args.length < 2) throw codes.ERR_MISSING_ARGS('actual', 'expected');
    const [actual, expected, message] = args;
    if (test(actual, expected) !== wanted) fail({ actual, expected, operator, message });
  };

/** @type {(a: unknown, b: unknown) => boolean} */
// eslint-disable-next-line eqeqeq
const isLooselyEqual = (a, b) => a == b || Object.is(a, b);

/**
 * @param {string} operator
 * @param {boolean} wanted
 * @returns {(actual: unknown, expected: unknown, message?: unknown) => void}
 */
const matching = (operator, wanted) => (actual, expected, message) => {
  if (!(expected instanceof RegExp)) throw codes.ERR_INVALID_ARG_TYPE('regexp', 'RegExp', expected);
  const failure = { actual, expected, operator, message };
  if (typeof actual !== 'string') {
    fail(
      failure,
      `The "string" argument must be of type string. Received type ${typeof actual} (${show(actual)})`,
    );
  } else if (expected.test(actual) !== wanted) {
    const verb = wanted ? 'did not match' : 'was expected to not match';
    fail(
      failure,
      `The input ${verb} the regular expression ${expected}. Input:\n\n${show(actual)}\n`,
    );
  }
};

/** @param {any} value */
function ifError(value) {
  if (value === null || value === undefined) return;
  const shown =
    typeof value.message === 'string' ? value.message || value.constructor.name : show(value);
  fail({
    actual: value,
    expected: null,
    operator: 'ifError',
    message: `ifError got unwanted exception: ${shown}`,
  });
}

const assert = Object.assign(ok, require('std/assert/throws'), {
  AssertionError,
  deepEqual: comparison('deepEqual', isDeepEqual, true),
  deepStrictEqual: comparison('deepStrictEqual', isDeepStrictEqual, true),
  doesNotMatch: matching('doesNotMatch', false),
  equal: comparison('==', isLooselyEqual, true),
  fail: (/** @type {unknown} */ message) => fail({ operator: 'fail', message }, 'Failed'),
  ifError,
  match: matching('match', true),
  notDeepEqual: comparison('notDeepEqual', isDeepEqual, false),
  notDeepStrictEqual: comparison('notDeepStrictEqual', isDeepStrictEqual, false),
  notEqual: comparison('!=', isLooselyEqual, false),
  notStrictEqual: comparison('notStrictEqual', Object.is, false),
  ok,
  strictEqual: comparison('strictEqual', Object.is, true),
});

const strict = Object.assign((/** @type {unknown[]} */ ...args) => ok(...args), assert, {
  deepEqual: assert.deepStrictEqual,
  equal: assert.strictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
  notEqual: assert.notStrictEqual,
});
Object.assign(strict, { strict });
Object.assign(assert, { strict });
for (const each of [assert, strict])
  defineUnmodelled(each, 'assert.', 'CallTracker partialDeepStrictEqual');

module.exports = guard(assert, 'assert');
