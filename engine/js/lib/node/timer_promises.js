// The `timers/promises` module. Each promise settles after as many jobs as in Node.
'use strict';

const binding = require('binding');
const { guard } = require('members/guard');
const behaviours = require('node/behaviours');

/** @typedef {{signal?: any, ref?: boolean}} Options */

/** @param {any} signal */
const abortError = (signal) =>
  new (require('std/errors').AbortError)(undefined, { cause: signal.reason });

/**
 * Throws if the arguments are bad or the signal has been aborted.
 * @param {unknown} delay
 * @param {Options | undefined} options
 * @returns {{signal?: any, ref: boolean}}
 */
function check(delay, options) {
  if (behaviours.timerPromisesValidateDelay && delay !== undefined && typeof delay !== 'number') {
    require('std/errors').asVerified(() =>
      require('std/validators').validateNumber(delay, 'delay'),
    );
  }
  if (options === undefined || !behaviours.has('timers/promises')) return { ref: true };
  const { validateAbortSignal, validateBoolean, validateObject } = require('std/validators');
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  if (signal !== undefined) validateAbortSignal(signal, 'options.signal');
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

/**
 * @param {unknown} delay
 * @param {Options | undefined} options
 * @param {(resolve: Function, ref: boolean) => any} start
 * @param {(timer: object) => void} clear
 * @returns {Promise<unknown>}
 */
function promiseOf(delay, options, start, clear) {
  let signal, ref;
  try {
    ({ signal, ref } = check(delay, options));
  } catch (error) {
    return Promise.reject(error);
  }
  /** @type {(() => void) | undefined} */
  let cancel;
  const promise = new Promise((resolve, reject) => {
    const timer = start(resolve, ref);
    cancel = () => {
      if (timer._destroyed) return;
      clear(timer);
      reject(abortError(signal));
    };
    signal?.addEventListener('abort', cancel);
  });
  if (signal === undefined) return promise;
  // Node keeps a script's changes to Promise away from `finally` with a promise on either side.
  const inner = new Promise((resolve, reject) => promise.then(resolve, reject));
  const cleaned = inner.finally(() => signal.removeEventListener('abort', cancel));
  return new Promise((resolve, reject) => cleaned.then(resolve, reject));
}

/**
 * @param {any} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function setTimeout(delay, value, options) {
  /** @type {(resolve: Function, ref: boolean) => unknown} */
  const start = (resolve, ref) =>
    (ref ? binding.setTimeout : binding.setUnrefTimeout)(resolve, delay, value);
  return promiseOf(delay, options, start, binding.clearTimeout);
}

/**
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function setImmediate(value, options) {
  /** @type {(resolve: Function, ref: boolean) => unknown} */
  const start = (resolve, ref) => {
    const immediate = binding.setImmediate(resolve, value);
    return ref ? immediate : immediate.unref();
  };
  return promiseOf(undefined, options, start, binding.clearImmediate);
}

/**
 * @param {any} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options) {
  const { signal, ref } = check(delay, options);
  let backlog = 0;
  /** @type {((outcome?: unknown) => void) | undefined} */
  let wake;
  const interval = (ref ? binding.setInterval : binding.setUnrefInterval)(() => {
    backlog++;
    wake?.();
    wake = undefined;
  }, delay);
  const cancel = () => {
    binding.clearInterval(interval);
    wake?.(Promise.reject(abortError(signal)));
    wake = undefined;
  };
  signal?.addEventListener('abort', cancel, { once: true });
  try {
    while (!signal?.aborted) {
      if (backlog === 0) await new Promise((resolve) => (wake = resolve));
      for (; backlog > 0; backlog--) yield value;
    }
    throw abortError(signal);
  } finally {
    binding.clearInterval(interval);
    signal?.removeEventListener('abort', cancel);
  }
}

const scheduler = new (class Scheduler {
  constructor() {
    if (module.exports.scheduler) throw require('std/errors').codes.ERR_ILLEGAL_CONSTRUCTOR();
  }

  yield() {
    if (this !== scheduler) throw require('std/errors').codes.ERR_INVALID_THIS('Scheduler');
    return setImmediate();
  }

  /**
   * @param {unknown} delay
   * @param {Options} [options]
   */
  wait(delay, options) {
    if (this !== scheduler) throw require('std/errors').codes.ERR_INVALID_THIS('Scheduler');
    return setTimeout(delay, undefined, options);
  }
})();

guard(Object.getPrototypeOf(scheduler), 'Scheduler#');
module.exports = { setTimeout, setImmediate, setInterval, scheduler };
// Before it was a module, its functions were what util.promisify made of the timers.
if (behaviours.has('timers/promises')) guard(module.exports, 'timers/promises');
