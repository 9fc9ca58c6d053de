// Gives errors the stack traces that V8 would: a first line with the message, and only the script's
// frames. Errors that QuickJS throws itself keep its own kind, by which engine_errors.js knows them.
'use strict';

const { columnInSource } = require('binding');
const { define } = require('properties');
const { watchStack } = require('watched_properties');

const { construct } = Reflect;
const EngineError = Error;
const { toString } = Error.prototype;
const { isError } = /** @type {any} */ (Error);
const SCRIPT_FRAME = /^ {4}at .* \((?!node:|native\)).*\)$/gm;
const PLACE = / \((\/.*):(\d+):(\d+)\)$/;

/**
 * QuickJS counts the columns of a module's wrapper and of our rewrites too.
 * @param {string} frame
 */
function withSourceColumn(frame) {
  const place = PLACE.exec(frame);
  if (place === null) return frame;
  const [, file, line, column] = place;
  return `${frame.slice(0, place.index)} (${file}:${line}:${columnInSource(file, +line, +column)})`;
}

/**
 * @param {object} error
 * @param {string} engineStack
 * @param {Function} [above] Its frame and those that it called are left out.
 */
function setStack(error, engineStack, above) {
  /** @type {string[]} */
  const frames = engineStack.match(SCRIPT_FRAME) ?? [];
  const first = above
    ? frames.findIndex((frame) => frame.startsWith(`    at ${above.name} (`)) + 1
    : 0;
  const limit = /** @type {any} */ (Error).stackTraceLimit;
  const kept = frames.length > 0 ? frames.slice(first) : ['    at <anonymous>'];
  let heading = 'Error';
  try {
    heading = toString.call(error);
  } catch {
    // A subclass may compute its name from fields that are not there yet.
  }
  define(error, 'stack', [heading, ...kept.slice(0, limit).map(withSourceColumn)].join('\n'));
  watchStack(error);
}

// The error of Promise.any has no message in QuickJS, and is the only one that no script constructs.
const constructedAggregates = new WeakSet();
Object.defineProperty(AggregateError.prototype, 'message', {
  configurable: true,
  get() {
    return isError(this) && !constructedAggregates.has(this) ? 'All promises were rejected' : '';
  },
  set(message) {
    define(this, 'message', message, true);
  },
});

for (const name of [
  'Error',
  'EvalError',
  'RangeError',
  'ReferenceError',
  'SyntaxError',
  'TypeError',
  'URIError',
  'AggregateError',
]) {
  const Engine = /** @type {any} */ (globalThis)[name];
  /** @param {unknown[]} args */
  const Wrapper = function (...args) {
    const error = construct(Engine, args, new.target ?? Wrapper);
    if (name === 'AggregateError') constructedAggregates.add(error);
    setStack(error, error.stack, new.target === Wrapper ? undefined : new.target);
    return error;
  };
  Object.defineProperties(Wrapper, { name: { value: name }, length: { value: Engine.length } });
  if (Engine !== EngineError) Object.setPrototypeOf(Wrapper, Error);
  Wrapper.prototype = Engine.prototype;
  define(Engine.prototype, 'constructor', Wrapper);
  define(globalThis, name, Wrapper);
}

define(Error, 'stackTraceLimit', 10, true);
define(Error, 'isError', isError);
/** @type {(error: object, above?: Function) => void} */
const captureStackTrace = (error, above) => setStack(error, String(new EngineError().stack), above);
define(Error, 'captureStackTrace', captureStackTrace);

// QuickJS has a class of its own for a full stack.
const overflow = /** @type {any} */ (globalThis).InternalError.prototype;
Object.setPrototypeOf(overflow, RangeError.prototype);
delete overflow.name;
delete overflow.constructor;
delete (/** @type {any} */ (globalThis).InternalError);

/** @param {Error} error One of QuickJS's own, which gets V8's kind of stack. */
function restyle(error) {
  setStack(error, String(error.stack));
}

module.exports = { restyle };
