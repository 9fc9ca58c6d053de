// Timers and animation frames. Each kind numbers its handles from 1, as Chromium does.
'use strict';

const binding = require('binding');
const { guarded } = require('browser/events');
const { maySeeArgument } = require('browser/parameters');
const { labelled } = require('browser/steps');
const { readMicros } = require('clocks');

const { apply } = Reflect;

/** @type {Map<number, number>} From a script's handle to the loop's. */
const timers = new Map();
let lastTimer = 0;

/**
 * @param {boolean} repeats
 * @param {unknown} handler
 * @param {any} delay
 * @param {unknown[]} args
 */
function start(repeats, handler, delay, args) {
  const source = typeof handler === 'function' ? '' : `${handler}`;
  const callback = typeof handler === 'function' ? handler : () => (0, eval)(source);
  const milliseconds = +delay;
  const handle = ++lastTimer;
  const run = () => {
    if (!repeats) timers.delete(handle);
    guarded(() => apply(callback, globalThis, args));
  };
  timers.set(handle, binding.startPageTimer(labelled(handler, run), milliseconds, repeats));
  return handle;
}

/** @param {any} handle */
function clear(handle) {
  binding.clearPageTimer(timers.get(handle | 0) ?? 0);
  timers.delete(handle | 0);
}

/** @type {Map<number, number>} */
const frames = new Map();
let lastFrame = 0;
let stamp = { frame: -1, time: 0 };

/**
 * Reading the clock leaves a search incomplete, so only a callback that can see its argument does.
 * @param {Function} callback
 */
function frameTimeFor(callback) {
  if (!maySeeArgument(callback, 0)) return 0;
  const frame = binding.frameNumber();
  if (stamp.frame !== frame) stamp = { frame, time: readMicros() / 1000 };
  return stamp.time;
}

/**
 * @param {string} method
 * @param {unknown} callback
 * @returns {asserts callback is Function}
 */
function requireFunction(method, callback) {
  if (typeof callback === 'function') return;
  throw new TypeError(
    `Failed to execute '${method}' on 'Window': parameter 1 is not of type 'Function'.`,
  );
}

/** @typedef {(handler: unknown, delay?: unknown, ...args: unknown[]) => number} StartTimer */

const globals = {
  /** @type {StartTimer} */
  setTimeout: (handler, delay, ...args) => start(false, handler, delay, args),
  /** @type {StartTimer} */
  setInterval: (handler, delay, ...args) => start(true, handler, delay, args),
  clearTimeout: (/** @type {unknown} */ handle) => clear(handle),
  clearInterval: (/** @type {unknown} */ handle) => clear(handle),

  /** @param {unknown} callback */
  requestAnimationFrame(callback) {
    requireFunction('requestAnimationFrame', callback);
    const handle = ++lastFrame;
    const run = () => {
      frames.delete(handle);
      guarded(() => callback(frameTimeFor(callback)));
    };
    frames.set(handle, binding.requestFrame(labelled(callback, run)));
    return handle;
  },

  /** @param {any} handle */
  cancelAnimationFrame(handle) {
    binding.cancelFrame(frames.get(handle | 0) ?? 0);
    frames.delete(handle | 0);
  },
};

module.exports = { globals, requireFunction };
