// The text of uncaught errors.
'use strict';

const binding = require('binding');
const { isEngineError } = require('engine_errors');
const { unverified } = require('members/doubt');
const { restyle } = require('stack_traces');

const { isError } = /** @type {any} */ (Error);
const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const { toString } = Error.prototype;
const PLAIN_TO_STRINGS = [toString, Object.prototype.toString];
const PROXY = binding.classId(new Proxy({}, {}));

/** What a script written for Node fails with in any browser. */
const NODE_ONLY =
  /^'(setImmediate|clearImmediate|process|require|module|exports|global|Buffer)' is not defined$/;

/**
 * Whether `String(value)` may run a script's code. Chromium does that for only some reports.
 * @param {any} value
 */
function hasOwnWording(value) {
  for (let holder = value; Object(holder) === holder; holder = getPrototypeOf(holder)) {
    if (binding.classId(holder) === PROXY) return true;
    if (binding.ownerOf(holder) === 'DOMException#') return false;
    const [method, converter, ...texts] = ['toString', Symbol.toPrimitive, 'name', 'message'].map(
      (key) => getOwnPropertyDescriptor(holder, key),
    );
    if (converter || (method && !PLAIN_TO_STRINGS.includes(method.value))) return true;
    // The getter there is ours.
    if (holder !== AggregateError.prototype && texts.some((text) => text?.get)) return true;
  }
  return false;
}

/** @param {unknown} error */
function describe(error) {
  if (isEngineError(error)) {
    if (NODE_ONLY.test(error.message)) {
      error.message = error.message.replaceAll("'", '');
    } else {
      binding.noteGap(
        `the script fails with "${error}", perhaps for lack of something that a browser has`,
      );
    }
    restyle(error);
  } else if (hasOwnWording(error)) {
    unverified('leaves an object uncaught that words its own text');
  }
  try {
    return String(error);
  } catch {
    return 'exception';
  }
}

/**
 * Chromium words an object that is no plain error by how it came to be reported.
 * @param {Record<string, any>} fields Of an ErrorEvent.
 */
function doubtMessage(fields) {
  const { error, message } = fields;
  const isPlainError = isError(error) && !binding.ownerOf(error) && error.toString === toString;
  if (isPlainError || (Object(error) !== error && typeof error !== 'symbol')) return;
  const get = () => (unverified('reads the message of an uncaught object'), message);
  Object.defineProperty(fields, 'message', { get });
}

module.exports = { describe, doubtMessage };
