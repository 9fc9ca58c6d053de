// AbortController and AbortSignal, on the DOM's events.
'use strict';

const binding = require('binding');
const { Event, EventTarget, defineHandlers, dispatch } = require('browser/events');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { defineUnmodelled } = require('properties');
const { DOMException } = require('std/dom_exception');

/** @type {WeakMap<object, unknown>} */
const reasons = new WeakMap();
/** @type {WeakMap<object, {before: (() => void)[], after: (() => void)[]}>} */
const reactions = new WeakMap();

/**
 * @param {object} signal
 * @param {'before' | 'after'} when Relative to the signal's listeners. A listener is removed before
 *   them. A request has a signal of its own that follows this one, so it ends after them.
 * @param {() => void} reaction
 */
function whenAborted(signal, when, reaction) {
  if (!reactions.has(signal)) reactions.set(signal, { before: [], after: [] });
  reactions.get(signal)?.[when].push(reaction);
}

/**
 * @param {object} signal
 * @param {unknown} reason
 * @param {boolean} atOnce
 * @returns {import('./steps').Steps}
 */
function* abort(signal, reason, atOnce) {
  if (reasons.has(signal)) return;
  reasons.set(
    signal,
    reason === undefined
      ? new DOMException('signal is aborted without reason', 'AbortError')
      : reason,
  );
  const { before = [], after = [] } = reactions.get(signal) ?? {};
  for (const reaction of before) reaction();
  yield* dispatch(signal, new Event('abort'), { atOnce });
  if (after.length > 0) yield labelled('abort', () => after.forEach((reaction) => reaction()));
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
    runAtOnce(abort(signal, reason, true));
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    if (!(delay >= 0 && delay < 2 ** 31)) binding.unsupported(`AbortSignal.timeout(${delay})`);
    const signal = new AbortSignal();
    const expire = () =>
      continueWith(abort(signal, new DOMException('signal timed out', 'TimeoutError'), false));
    binding.queueAbortTimeout(labelled('AbortSignal.timeout', expire), delay);
    return signal;
  }
}
defineHandlers(AbortSignal.prototype, 'abort');
defineUnmodelled(AbortSignal, 'AbortSignal.', 'any');

class AbortController {
  signal = new AbortSignal();

  /** @param {unknown} [reason] */
  abort(reason) {
    runAtOnce(abort(this.signal, reason, true));
  }
}

module.exports = { AbortController, AbortSignal, whenAborted };
