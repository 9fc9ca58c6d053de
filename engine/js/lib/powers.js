// Notes a gap when a power may be rounded, since V8 and QuickJS round differently. In a search,
// source/watched_values.cc puts these in the place of `**` and `**=`.
'use strict';

const { noteGap } = require('binding');

const { isInteger, isSafeInteger } = Number;

let isNoted = false;

/**
 * @param {unknown} base
 * @param {unknown} exponent
 * @param {unknown} result
 */
const isExactPower = (base, exponent, result) =>
  typeof result === 'bigint' ||
  (isInteger(exponent) && (base === 2 || (isInteger(base) && isSafeInteger(result))));

/** @param {unknown} result */
function doubtPower(result) {
  if (!isNoted) noteGap('the script takes a power whose last digits may depend on the engine');
  isNoted = true;
  return result;
}

/**
 * @param {any} base
 * @param {any} exponent
 */
function power(base, exponent) {
  const result = base ** exponent;
  return isExactPower(base, exponent, result) ? result : doubtPower(result);
}

/**
 * `owner[key] **= exponent`, which reads the member before it evaluates the exponent.
 * @param {(owner: unknown, key: unknown) => unknown} get
 * @param {(owner: unknown, key: unknown, value: unknown) => unknown} set
 * @param {unknown} owner
 * @param {unknown} key
 */
function raise(get, set, owner, key) {
  const base = get(owner, key);
  return (/** @type {unknown} */ exponent) => set(owner, key, power(base, exponent));
}

module.exports = { doubtPower, isExactPower, power, raise };
