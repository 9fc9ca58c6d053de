// What the standard modules need from a platform. Its boot module fills in the second half.
'use strict';

const { classId, noteGap, promiseState, unsupported } = require('binding');

module.exports = {
  classId,
  noteGap,
  promiseState,
  unsupported,

  nodeMajor: 0,
  /** @type {(callback: Function, ...args: any[]) => void} */
  nextTick: () => unsupported('process.nextTick'),
  /** @type {any} */
  process: undefined,
  /** @type {any} */
  timers: undefined,
};
