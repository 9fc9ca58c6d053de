// Turns whatever a test threw into one short line for a report.
'use strict';
const { inspect, stripVTControlCharacters } = require('node:util');

const LONGEST_MESSAGE = 200;
const LONGEST_VALUE = 80;
const ASSERT_EQUALITIES = ['equal', 'strictEqual', 'deepEqual', 'deepStrictEqual'];
const JEST_EQUALITIES = ['toBe', 'toEqual', 'toStrictEqual'];

/** @param {unknown} value */
function show(value) {
  return inspect(value, { breakLength: Infinity, compact: true, depth: 4, customInspect: false });
}

/**
 * The messages of these comparisons are diffs of many lines, which say little when joined.
 *
 * @param {any} error
 * @returns {string | undefined}
 */
function describeInequality(error) {
  const { matcherResult: match } = error;
  const fromAssert = error.generatedMessage && ASSERT_EQUALITIES.includes(error.operator);
  const fromJest = match?.pass === false && JEST_EQUALITIES.includes(match.name);
  if (!fromAssert && !fromJest) return undefined;
  const values = fromAssert ? error : match;
  const [expected, actual] = [show(values.expected), show(values.actual)];
  if (expected === actual || Math.max(expected.length, actual.length) > LONGEST_VALUE) {
    return undefined;
  }
  return `expected ${expected}, got ${actual}`;
}

/** @param {any} error */
function describe(error) {
  if (typeof error === 'string') return error;
  if (typeof error?.message !== 'string' || error.message === '') {
    return error?.stack ? String(error.name) : `threw ${show(error)}`;
  }
  const telling = typeof error.name === 'string' && !/^(Assertion)?Error$/.test(error.name);
  return describeInequality(error) ?? (telling ? `${error.name}: ${error.message}` : error.message);
}

/**
 * @param {unknown} error
 * @param {{timedOut?: boolean, hook?: string}} [circumstances]
 * @returns {import('./index.cjs').Failure}
 */
function failureOf(error, { timedOut = false, hook } = {}) {
  const text = stripVTControlCharacters(describe(error).slice(0, 20 * LONGEST_MESSAGE))
    .replace(/\n\s+at [^]*/, '')
    .replace(' // Object.is equality', '')
    .replace(/\s+/g, ' ')
    .trim();
  const characters = [...(hook ? `in the ${hook} hook: ${text}` : text)];
  if (characters.length > LONGEST_MESSAGE) characters.splice(LONGEST_MESSAGE - 3, Infinity, '...');
  return { message: characters.join(''), timedOut };
}

module.exports = { failureOf };
