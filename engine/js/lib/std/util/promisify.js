// Between callbacks and promises, with the ticks and promise jobs that Node spends on it.
'use strict';

const { markResult } = require('members/doubt');
const { defineError, defineHidden } = require('std/errors');
const { validateFunction } = require('std/validators');

const custom = Symbol.for('nodejs.util.promisify.custom');
/** Set on a function whose callback gets several values: their names in the promised object. */
const resultNames = Symbol.for('tickwise.promisify.resultNames');

const falsyRejection = defineError(
  'ERR_FALSY_VALUE_REJECTION',
  Error,
  () => 'Promise was rejected with falsy value',
);

/**
 * @param {Function} original
 * @param {Function} copy
 */
function copyFields(original, copy) {
  /** @type {PropertyDescriptorMap} */
  const properties = Object.getOwnPropertyDescriptors(original);
  if (properties.prototype?.get) delete properties.prototype;
  return Object.defineProperties(copy, properties);
}

/**
 * @param {any} original
 * @returns {Function}
 */
function promisify(original) {
  validateFunction(original, 'original');
  if (require('unmodelled').isStandIn(original)) return original;
  if (original[custom]) {
    validateFunction(original[custom], 'util.promisify.custom');
    defineHidden(original[custom], custom, original[custom]);
    return original[custom];
  }
  /** @type {string[] | undefined} */
  const names = original[resultNames];
  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function promised(...args) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, ...values: unknown[]) => void} */
      const settle = (error, ...values) => {
        if (error) reject(error);
        else if (!names) resolve(values[0]);
        else resolve(Object.fromEntries(names.map((name, index) => [name, values[index]])));
      };
      // Like Node's, it has no name.
      Object.defineProperty(settle, 'name', { value: '' });
      if (original.call(this, ...args, settle) instanceof Promise)
        require('host').doubtWarning('promisifying a function that gives a promise');
    });
  }
  defineHidden(promised, custom, promised);
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return markResult(copyFields(original, promised), 'util.promisify', []);
}
promisify.custom = custom;

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');
  const { nextTick } = require('host');
  /**
   * @this {unknown}
   * @param {any[]} args
   */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    original.apply(this, args).then(
      (/** @type {unknown} */ value) => nextTick(callback, null, value),
      (/** @type {unknown} */ reason) =>
        nextTick(callback, reason || Object.assign(falsyRejection(), { reason })),
    );
  }
  return Object.defineProperties(copyFields(original, callbackified), {
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

module.exports = { callbackify, promisify, resultNames };
