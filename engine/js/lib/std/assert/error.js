// AssertionError, and the message that it makes when it is given none.
'use strict';

const { calledByLibrary, searching } = require('binding');
const { unverified } = require('members/doubt');
const { guard, markInstance } = require('members/guard');
const { defineHidden } = require('std/errors');
const profile = require('std/profile');
const { validateObject } = require('std/validators');
const { watchProperty } = require('watched_properties');

/**
 * @param {unknown} value
 * @returns {string}
 */
const show = (value) =>
  require('std/inspect').inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    getters: true,
    maxArrayLength: null,
    sorted: true,
  });

/**
 * Marks the lines that only `actual` has with + and those that only `expected` has with -.
 * @param {string[]} actual
 * @param {string[]} expected
 */
function diffLines(actual, expected) {
  const same = (/** @type {number} */ i, /** @type {number} */ j) =>
    actual[i].replace(/,$/, '') === expected[j].replace(/,$/, '');
  // common[i][j] counts the lines that the rests from i and from j share.
  const common = Array.from(
    { length: actual.length + 1 },
    () => new Uint16Array(expected.length + 1),
  );
  for (let i = actual.length - 1; i >= 0; i--) {
    for (let j = expected.length - 1; j >= 0; j--) {
      common[i][j] = same(i, j)
        ? common[i + 1][j + 1] + 1
        : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < actual.length || j < expected.length;) {
    if (i < actual.length && j < expected.length && same(i, j)) {
      lines.push(`  ${actual[i].endsWith(',') ? actual[i] : expected[j]}`);
      i++;
      j++;
    } else if (
      j === expected.length ||
      (i < actual.length && common[i + 1][j] >= common[i][j + 1])
    ) {
      lines.push(`+ ${actual[i++]}`);
    } else {
      lines.push(`- ${expected[j++]}`);
    }
  }
  return lines;
}

const MAX_DIFF_LINES = 200;

/**
 * @param {string} heading
 * @param {unknown} actual
 * @param {unknown} expected
 */
function describeDifference(heading, actual, expected) {
  const [left, right] = [show(actual), show(expected)];
  const arePrimitive = Object(actual) !== actual && Object(expected) !== expected;
  if (arePrimitive && left.length + right.length <= 12)
    return `${heading}\n\n${left} !== ${right}\n`;
  if (left === right) return `Values have same structure but are not reference-equal:\n\n${left}\n`;
  const lines = diffLines(left.split('\n', MAX_DIFF_LINES), right.split('\n', MAX_DIFF_LINES));
  return `${heading}\n+ actual - expected\n\n${lines.join('\n')}${profile.diffEndsWithNewline ? '\n' : ''}`;
}

/**
 * @param {string} heading
 * @param {unknown} actual
 */
function describeSameness(heading, actual) {
  const text = show(actual);
  if (text.includes('\n')) return `${heading}\n\n${text}\n`;
  return `${heading}${text.length > 5 ? '\n\n' : ' '}${text}`;
}

/** @param {{actual?: unknown, expected?: unknown, operator?: string}} failure */
function describe({ actual, expected, operator }) {
  const isObject = Object(actual) === actual;
  switch (operator) {
    case 'strictEqual':
      if (isObject && Object(expected) === expected) {
        return describeDifference(
          'Expected "actual" to be reference-equal to "expected":',
          actual,
          expected,
        );
      }
      return describeDifference('Expected values to be strictly equal:', actual, expected);
    case 'deepStrictEqual':
      return describeDifference('Expected values to be strictly deep-equal:', actual, expected);
    case 'deepEqual':
      return `Expected values to be loosely deep-equal:\n\n${show(actual)}\n\nshould loosely deep-equal\n\n${show(expected)}`;
    case 'notStrictEqual':
      if (isObject)
        return describeSameness(
          'Expected "actual" not to be reference-equal to "expected":',
          actual,
        );
      return describeSameness('Expected "actual" to be strictly unequal to:', actual);
    case 'notDeepStrictEqual':
      return describeSameness('Expected "actual" not to be strictly deep-equal to:', actual);
    case 'notDeepEqual':
      return `Expected "actual" not to be loosely deep-equal to:\n\n${show(actual)}`;
    default:
      return `${show(actual)} ${operator} ${show(expected)}`;
  }
}

class AssertionError extends Error {
  /** @param {{message?: unknown, actual?: unknown, expected?: unknown, operator?: string}} options */
  constructor(options) {
    if (!calledByLibrary()) unverified('calls new assert.AssertionError');
    validateObject(options, 'options');
    super(String(options.message ?? describe(options)));
    defineHidden(
      this,
      'name',
      profile.codeInErrorName ? 'AssertionError [ERR_ASSERTION]' : 'AssertionError',
    );
    this.generatedMessage = !options.message;
    this.code = 'ERR_ASSERTION';
    this.actual = options.actual;
    this.expected = options.expected;
    this.operator = options.operator;
    markInstance(this);
  }

  toString() {
    return `AssertionError [${this.code}]: ${this.message}`;
  }
}

// An error's name is read while it is being made.
defineHidden(AssertionError.prototype, 'name', 'AssertionError');
guard(AssertionError.prototype, 'AssertionError#');

/**
 * Node words most messages by version, and some releases add a diff even to the script's own.
 * @param {{message?: unknown, actual?: unknown, expected?: unknown, operator: string}} failure
 */
function isVerifiedMessage({ message, actual, expected, operator }) {
  if (!profile.modernAssertMessages) return false;
  if (typeof message === 'string')
    return message !== '' && !/^(deepStrictEqual|strictEqual|ifError)$/.test(operator);
  const isShort = (/** @type {unknown} */ value) =>
    /^[1-9]\d{0,3}$|^0$/.test(typeof value === 'number' ? show(value) : '');
  return operator === 'strictEqual' && isShort(actual) && isShort(expected);
}

/**
 * Throws the script's own error or message, or else `fallback`, or else a message made from the values.
 * @param {{message?: unknown, actual?: unknown, expected?: unknown, operator: string}} failure
 * @param {string} [fallback]
 * @returns {never}
 */
function fail(failure, fallback) {
  if (failure.message instanceof Error) throw failure.message;
  const error = new AssertionError({ ...failure, message: failure.message ?? fallback });
  error.generatedMessage = !failure.message;
  if (searching() && !isVerifiedMessage(failure))
    watchProperty(
      error,
      'message',
      "the script reads an assertion's message, which Node words by version",
      false,
    );
  throw error;
}

module.exports = { AssertionError, describeDifference, fail, show };
