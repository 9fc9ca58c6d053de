// Errors that carry one of Node's `code` strings.
'use strict';

const { markResult, unverified } = require('members/doubt');
const profile = require('std/profile');

/** @typedef {Error & {code: string}} CodedError */
/** @typedef {{(...args: any[]): CodedError, new (...args: any[]): CodedError}} CodedErrorFactory */

/** @type {Record<string, CodedErrorFactory>} */
const codes = {};

/**
 * @param {object} target
 * @param {PropertyKey} key
 * @param {unknown} value
 */
function defineHidden(target, key, value) {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}

let isVerified = false;

/**
 * Which error Node throws, and in which words, differs by version. So each is a gap, unless it is
 * made in here.
 * @template T
 * @param {() => T} action
 */
function asVerified(action) {
  isVerified = true;
  try {
    return action();
  } finally {
    isVerified = false;
  }
}

/** @this {CodedError} */
function codedToString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * Adds `codes[code]`, which makes the error with or without `new`.
 * @param {string} code
 * @param {ErrorConstructor} Base
 * @param {(...args: any[]) => string} describe
 */
function defineError(code, Base, describe) {
  /** @param {unknown[]} args */
  function create(...args) {
    if (!isVerified) unverified(`causes the error ${code}`);
    const error = new Base(describe(...args));
    if (profile.codeInErrorName) defineHidden(error, 'name', `${Base.name} [${code}]`);
    else defineHidden(error, 'toString', codedToString);
    return markResult(Object.assign(error, { code }), `the error ${code}`);
  }
  codes[code] = /** @type {CodedErrorFactory} */ (create);
  return codes[code];
}

/**
 * @param {unknown} value
 * @param {object} [options]
 * @returns {string}
 */
const inspect = (value, options) => require('std/inspect').inspect(value, options);

/**
 * The words after "Received".
 * @param {any} value
 */
function describeReceived(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const name = value.constructor?.name;
    return name ? `an instance of ${name}` : inspect(value, { depth: -1 });
  }
  const cut = (/** @type {string} */ text) => (text.length > 28 ? `${text.slice(0, 25)}...` : text);
  if (profile.cutsReceivedAfterQuoting) return `type ${typeof value} (${cut(inspect(value))})`;
  return `type ${typeof value} (${inspect(typeof value === 'string' ? cut(value) : value)})`;
}

/** @param {string[]} words */
function listAlternatives(words) {
  if (words.length <= 2) return words.join(' or ');
  return `${words.slice(0, -1).join(', ')}, or ${words.at(-1)}`;
}

const TYPE_NAME = /^(string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;

/** @param {string | string[]} expected Type names, class names or phrases. */
function describeExpected(expected) {
  const all = [expected].flat();
  const hasClasses = all.some((word) => !TYPE_NAME.test(word) && /^[A-Z]\w*$/.test(word));
  const isType = (/** @type {string} */ word) =>
    TYPE_NAME.test(word) && !(hasClasses && word.toLowerCase() === 'object');
  const types = all.filter(isType).map((word) => word.toLowerCase());
  const classes = all.filter((word) => !isType(word) && /^[A-Z]\w*$/.test(word));
  const phrases = all.filter((word) => !isType(word) && !classes.includes(word));
  const parts = [];
  if (types.length)
    parts.push(`${types.length > 1 ? 'one ' : ''}of type ${listAlternatives(types)}`);
  if (classes.length) parts.push(`an instance of ${listAlternatives(classes)}`);
  if (phrases.length)
    parts.push(`${phrases.length > 1 ? 'one of ' : ''}${listAlternatives(phrases)}`);
  return parts.join(' or ');
}

/** @param {string} name */
const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

defineError('ERR_INVALID_ARG_TYPE', TypeError, (name, expected, actual) => {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const received = profile.codeInErrorName ? `type ${typeof actual}` : describeReceived(actual);
  return `The ${subject} must be ${describeExpected(expected)}. Received ${received}`;
});
defineError('ERR_INVALID_ARG_VALUE', TypeError, (name, value, reason = 'is invalid') => {
  const text = inspect(value);
  const shown = text.length > 128 ? `${text.slice(0, 128)}...` : text;
  return `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`;
});
defineError('ERR_OUT_OF_RANGE', RangeError, (name, range, value) => {
  const isHuge = Number.isInteger(value) && Math.abs(value) > 2 ** 32;
  const shown = isHuge ? String(value).replace(/\B(?=(\d{3})+$)/g, '_') : inspect(value);
  return `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
});
defineError(
  'ERR_INVALID_CALLBACK',
  TypeError,
  (value) =>
    `Callback must be a function${profile.codeInErrorName ? '' : `. Received ${inspect(value)}`}`,
);
defineError('ERR_MISSING_ARGS', TypeError, (...names) => {
  const list = names.map((name) => `"${name}"`).join(' and ');
  return `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`;
});
defineError(
  'ERR_INVALID_RETURN_VALUE',
  TypeError,
  (expected, name, value) =>
    `Expected ${expected} to be returned from the "${name}" function but got ${describeReceived(value)}.`,
);
defineError('ERR_INVALID_THIS', TypeError, (type) => `Value of "this" must be of type ${type}`);
defineError('ERR_ILLEGAL_CONSTRUCTOR', TypeError, () => 'Illegal constructor');
defineError('ERR_UNHANDLED_ERROR', Error, (context) => `Unhandled error. (${inspect(context)})`);
defineError('ERR_UNKNOWN_ENCODING', TypeError, (name) => `Unknown encoding: ${name}`);

class AbortError extends Error {
  /**
   * @param {string} [message]
   * @param {{cause?: unknown}} [options]
   */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, profile.abortErrorHasCause ? options : undefined);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

module.exports = { AbortError, asVerified, codes, defineError, defineHidden };
