// What the standard modules need from a platform. Its boot module fills in the second half.
'use strict';

const { classId, noteGap, promiseState, unsupported } = require('binding');

const { apply } = Reflect;
const { toString } = Function.prototype;

/** @param {string} name Of a getter that only QuickJS has, and that scripts do not get. */
const functionGetter = (name) =>
  /** @type {Function} */ (Object.getOwnPropertyDescriptor(Function.prototype, name)?.get);
const [fileName, lineNumber] = ['fileName', 'lineNumber'].map(functionGetter);

module.exports = {
  classId,
  noteGap,
  promiseState,
  unsupported,
  /** A function's text as it was compiled. engine_gaps.js doubts a script's own reading of it. */
  sourceOf: (/** @type {unknown} */ callable) => String(apply(toString, callable, [])),
  /** @type {(callable: Function) => {file?: string, line?: number}} */
  placeOf: (callable) => ({
    file: apply(fileName, callable, []),
    line: apply(lineNumber, callable, []),
  }),
  /** The language's own, since this file is loaded before a platform adds any. */
  engineGlobals: new Set(Object.getOwnPropertyNames(globalThis)),

  nodeMajor: 0,
  /** @type {import('members/rules').Verified | undefined} */
  verified: undefined,
  /** The library file that says which members the real runtime has. */
  recording: '',
  /** The same for what is not modelled, if the platform has such a file. */
  unmodelledRecording: '',
  /** Hooks keep fields on each promise, which `inspect` would show. */
  promisesHaveHookFields: false,
  /** @type {(callback: Function, ...args: any[]) => void} */
  nextTick: () => unsupported('process.nextTick'),
  /** @type {(cause: string) => void} Node may emit a warning here that we lack or word otherwise. */
  doubtWarning() {},
  /** @type {any} */
  process: undefined,
  /** @type {any} */
  timers: undefined,
};
