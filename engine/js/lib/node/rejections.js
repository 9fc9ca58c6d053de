// Promises that were rejected without a handler, and the events that Node makes of them.
'use strict';

const binding = require('binding');
const { markResult } = require('members/doubt');
const behaviours = require('node/behaviours');
const { failureOf } = require('node/failures');
const process = require('node/process');
const { doubtEngineError, raise } = require('node/uncaught');

/** @typedef {{promise: object, reason: any, id: number, context: number}} Rejection */

const ADVICE =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

/** @type {Map<object, Rejection>} Not reported yet, in order. */
const unreported = new Map();
/** @type {WeakMap<object, Rejection>} */
const reported = new WeakMap();
/** @type {Rejection[]} */
const handledLate = [];
/** @type {Rejection[] | undefined} What is left of this round, last first. */
let round;
let count = 0;
let warnedOfDeprecation = false;

/** @param {any} reason */
const describe = (reason) =>
  Object(reason) === reason ? `#<${reason.constructor?.name ?? 'Object'}>` : String(reason);

/** @param {Rejection} rejection */
function emitHandled({ promise, id }) {
  if (process.emit('rejectionHandled', promise)) return;
  process.emitWarning(
    `Promise rejection was handled asynchronously (rejection id: ${id})`,
    'PromiseRejectionHandledWarning',
  );
}

/** @param {Rejection} rejection */
function emitUnhandled({ promise, reason, id, context }) {
  binding.currentContext(context);
  if (require('host').promisesHaveHookFields)
    binding.noteGap(
      'a rejection is unhandled, and its store is that of where the promise was made',
    );
  doubtEngineError(reason);
  try {
    if (process.emit('unhandledRejection', reason, promise)) return;
  } catch (error) {
    if (round?.length)
      binding.noteGap('a listener throws while other rejections wait to be reported');
    round = undefined;
    throw error;
  }
  const isError = Object(reason) === reason && Object.hasOwn(reason, 'stack');
  if (behaviours.rejectionIsFatal) {
    if (isError) raise(reason);
    const error = new Error(
      `${ADVICE} The promise rejected with the reason "${describe(reason)}".`,
    );
    Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
    const doubted = Object(reason) === reason ? ['constructor', 'message'] : ['constructor'];
    if (process.listenerCount('uncaughtException') > 0)
      markResult(error, 'an unhandled rejection', doubted);
    raise(error);
  }
  // This Node lives on, but a failed assertion in an async function is still a failure.
  binding.noteError(...failureOf(reason));
  if (process.listenerCount('warning') > 1)
    binding.noteGap('the warning of a rejection holds a stack trace');
  process.emitWarning(
    isError ? String(reason.stack) : describe(reason),
    'UnhandledPromiseRejectionWarning',
  );
  process.emitWarning(
    `Unhandled promise rejection. ${ADVICE} (rejection id: ${id})`,
    'UnhandledPromiseRejectionWarning',
  );
  if (warnedOfDeprecation) return;
  warnedOfDeprecation = true;
  process.emitWarning(
    'Unhandled promise rejections are deprecated. In the future, promise rejections that are not ' +
      'handled will terminate the Node.js process with a non-zero exit code.',
    'DeprecationWarning',
    'DEP0018',
  );
}

/**
 * QuickJS rejects promises of its own, which no script can reach, when a module throws.
 * @param {unknown} reason
 */
function forgetRejectionsWith(reason) {
  for (const [promise, rejection] of unreported) {
    if (rejection.reason === reason) unreported.delete(promise);
  }
}

const hooks = {
  /**
   * @param {object} promise
   * @param {unknown} reason
   */
  noteRejection(promise, reason) {
    const rejection = { promise, reason, id: ++count, context: binding.currentContext() };
    unreported.set(promise, rejection);
    if (behaviours.roundTakesNewRejections) round?.unshift(rejection);
  },

  /** @param {object} promise */
  noteHandled(promise) {
    if (unreported.delete(promise)) {
      if (round) binding.noteGap('a rejection is handled while others are being reported');
      return;
    }
    const rejection = reported.get(promise);
    if (rejection === undefined) return;
    if (!behaviours.rejectionHandledIsATick) handledLate.push(rejection);
    else binding.nextTick(emitHandled, rejection);
  },

  /** @returns {Function | boolean} The next event, or else whether another round has any. */
  nextRejectionEvent() {
    const late = round === undefined && handledLate.shift();
    if (late)
      return function rejectionHandled() {
        emitHandled(late);
      };
    round ??= [...unreported.values()].reverse();
    for (let next; (next = round.pop());) {
      const rejection = next;
      if (!unreported.delete(rejection.promise)) continue;
      reported.set(rejection.promise, rejection);
      return function unhandledRejection() {
        emitUnhandled(rejection);
      };
    }
    round = undefined;
    return unreported.size + handledLate.length > 0;
  },
};

module.exports = { forgetRejectionsWith, hooks };
