// What the standard modules need from a platform. Its boot module fills in the second half.
'use strict';

const { classId, noteGap, promiseState, unsupported } = require('binding');

const { apply } = Reflect;
const { toString } = Function.prototype;

module.exports = {
  classId,
  noteGap,
  promiseState,
  unsupported,
  /** A function's text as it was compiled. engine_gaps.js doubts a script's own reading of it. */
  sourceOf: (/** @type {unknown} */ callable) => String(apply(toString, callable, [])),

  nodeMajor: 0,
  /** @type {(callback: Function, ...args: any[]) => void} */
  nextTick: () => unsupported('process.nextTick'),
  /** @type {any} */
  process: undefined,
  /** @type {any} */
  timers: undefined,
};
