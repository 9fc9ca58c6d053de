// Argument checks that throw what Node throws.
'use strict';

const { codes } = require('std/errors');
const profile = require('std/profile');

/**
 * @param {string} type A result of `typeof`.
 * @returns {(value: unknown, name: string) => void}
 */
const typeValidator = (type) => (value, name) => {
  if (typeof value !== type) throw codes.ERR_INVALID_ARG_TYPE(name, type, value);
};

const validateBoolean = typeValidator('boolean');
const validateFunction = typeValidator('function');
const validateString = typeValidator('string');
const validateIsNumber = typeValidator('number');

/**
 * For the callback of a timer, a tick or an I/O call.
 * @param {unknown} value
 * @param {string} [name]
 */
function validateCallback(value, name = 'callback') {
  if (typeof value !== 'function' && profile.hasInvalidCallbackCode) {
    throw codes.ERR_INVALID_CALLBACK(value);
  }
  validateFunction(value, name);
}

/**
 * @param {any} value
 * @param {string} name
 * @param {number} [min]
 */
function validateNumber(value, name, min) {
  validateIsNumber(value, name);
  if (min !== undefined && !(value >= min)) throw codes.ERR_OUT_OF_RANGE(name, `>= ${min}`, value);
}

/**
 * @param {any} value
 * @param {string} name
 */
function validateInteger(
  value,
  name,
  min = Number.MIN_SAFE_INTEGER,
  max = Number.MAX_SAFE_INTEGER,
) {
  validateIsNumber(value, name);
  if (!Number.isInteger(value)) throw codes.ERR_OUT_OF_RANGE(name, 'an integer', value);
  if (value < min || value > max)
    throw codes.ERR_OUT_OF_RANGE(name, `>= ${min} && <= ${max}`, value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateObject(value, name) {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw codes.ERR_INVALID_ARG_TYPE(name, 'object', value);
  }
}

/**
 * Accepts `undefined`, since a signal is always optional.
 * @param {unknown} value
 * @param {string} name
 */
function validateAbortSignal(value, name) {
  if (
    value !== undefined &&
    (value === null || typeof value !== 'object' || !('aborted' in value))
  ) {
    throw codes.ERR_INVALID_ARG_TYPE(name, 'AbortSignal', value);
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {unknown[]} allowed
 */
function validateOneOf(value, name, allowed) {
  if (allowed.includes(value)) return;
  const list = allowed.map((item) => (typeof item === 'string' ? `'${item}'` : String(item)));
  throw codes.ERR_INVALID_ARG_VALUE(name, value, `must be one of: ${list.join(', ')}`);
}

module.exports = {
  validateAbortSignal,
  validateBoolean,
  validateCallback,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
};
