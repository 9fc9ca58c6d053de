// AbortController and AbortSignal, on the DOM's events.
'use strict';

const binding = require('binding');
const { Event, EventTarget, defineHandlers, dispatch, hasListeners } = require('browser/events');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { defineUnmodelled } = require('properties');
const { DOMException } = require('std/dom_exception');

/** @type {WeakMap<object, unknown>} */
const reasons = new WeakMap();
/** @type {WeakMap<object, (() => void)[]>} */
const algorithms = new WeakMap();

/**
 * @param {object} signal
 * @param {() => void} algorithm Runs before the signal's listeners.
 */
function whenAborted(signal, algorithm) {
  algorithms.set(signal, [...(algorithms.get(signal) ?? []), algorithm]);
}

/**
 * @param {object} signal
 * @param {unknown} reason
 * @param {boolean} atOnce
 */
function abort(signal, reason, atOnce) {
  if (reasons.has(signal)) return;
  reasons.set(
    signal,
    reason === undefined
      ? new DOMException('signal is aborted without reason', 'AbortError')
      : reason,
  );
  for (const algorithm of algorithms.get(signal) ?? []) algorithm();
  // A browser has no microtask checkpoint between those and the first listener, but our steps do.
  if (!atOnce && algorithms.has(signal) && hasListeners(signal, 'abort')) {
    binding.noteGap('a signal with both listeners and requests times out');
  }
  (atOnce ? runAtOnce : continueWith)(dispatch(signal, new Event('abort'), { atOnce }));
}

class AbortSignal extends EventTarget {
  get aborted() {
    return reasons.has(this);
  }
  get reason() {
    return reasons.get(this);
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal();
    abort(signal, reason, true);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    if (!(delay >= 0 && delay < 2 ** 31)) binding.unsupported(`AbortSignal.timeout(${delay})`);
    const signal = new AbortSignal();
    const expire = () => abort(signal, new DOMException('signal timed out', 'TimeoutError'), false);
    binding.queueDelayedTask(labelled('AbortSignal.timeout', expire), delay);
    return signal;
  }
}
defineHandlers(AbortSignal.prototype, 'abort');
defineUnmodelled(AbortSignal, 'AbortSignal.', 'any');

class AbortController {
  signal = new AbortSignal();

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.signal, reason, true);
  }
}

module.exports = { AbortController, AbortSignal, whenAborted };
