// Promises that were rejected with no handler.
'use strict';

const binding = require('binding');
const { describe } = require('browser/error_text');
const { newEvent } = require('browser/event_classes');
const { dispatch } = require('browser/events');
const { continueWith, labelled } = require('browser/steps');
const { isEngineError } = require('engine_errors');

/** @type {Map<object, unknown>} Promises and their reasons, since the last microtask checkpoint. */
let fresh = new Map();
/** @type {WeakSet<object>} */
const unhandled = new WeakSet();
/** @type {WeakSet<object>} */
const reported = new WeakSet();

/**
 * @param {Map<object, unknown>} rejections
 * @returns {import('./steps').Steps}
 */
function* notify(rejections) {
  for (const [promise, reason] of rejections) {
    if (!unhandled.has(promise)) continue;
    const event = newEvent('PromiseRejectionEvent', 'unhandledrejection', {
      promise,
      reason,
      cancelable: true,
    });
    // Not left to `describe` alone, which a listener can forestall.
    if (isEngineError(reason)) describe(reason);
    yield* dispatch(globalThis, event);
    if (!event.defaultPrevented)
      yield labelled('report', () =>
        binding.write(2, `Uncaught (in promise) ${describe(reason)}\n`),
      );
    if (unhandled.has(promise)) reported.add(promise);
  }
}

const hooks = {
  /**
   * @param {object} promise
   * @param {unknown} reason
   */
  noteRejection(promise, reason) {
    unhandled.add(promise);
    fresh.set(promise, reason);
  },

  /**
   * @param {object} promise
   * @param {unknown} reason
   */
  noteHandled(promise, reason) {
    unhandled.delete(promise);
    fresh.delete(promise);
    if (!reported.delete(promise)) return;
    const event = newEvent('PromiseRejectionEvent', 'rejectionhandled', { promise, reason });
    binding.queueRejectionTask(
      labelled(event.type, () => continueWith(dispatch(globalThis, event))),
    );
  },

  rejectionTask() {
    if (fresh.size === 0) return undefined;
    const rejections = fresh;
    fresh = new Map();
    return labelled('unhandledrejection', () => continueWith(notify(rejections)));
  },
};

module.exports = { hooks };
