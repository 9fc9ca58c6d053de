// AbortController and AbortSignal, on the DOM's events.
'use strict';

const binding = require('binding');
const { reactionsOf } = require('browser/abort_reactions');
const { newEvent } = require('browser/event_classes');
const { EventTarget, dispatch } = require('browser/events');
const { defineHandlers } = require('browser/handlers');
const { OURS, construct, defineRefused, publish } = require('browser/interfaces');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { DOMException } = require('std/dom_exception');

/** @type {WeakMap<object, unknown>} */
const reasons = new WeakMap();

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
  const { before, after } = reactionsOf(signal);
  for (const reaction of before) reaction();
  yield* dispatch(signal, newEvent('Event', 'abort'), { atOnce });
  if (after.length > 0) yield labelled('abort', () => after.forEach((reaction) => reaction()));
}

class AbortSignal extends EventTarget {
  /** @param {unknown[]} args */
  constructor(...args) {
    super(OURS);
    construct(this, 'AbortSignal', args);
  }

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
    const signal = new AbortSignal(OURS);
    runAtOnce(abort(signal, reason, true));
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    if (!(delay >= 0 && delay < 2 ** 31)) binding.unsupported(`AbortSignal.timeout(${delay})`);
    const signal = new AbortSignal(OURS);
    const expire = () =>
      continueWith(abort(signal, new DOMException('signal timed out', 'TimeoutError'), false));
    binding.queueAbortTimeout(labelled('AbortSignal.timeout', expire), delay);
    return signal;
  }
}
defineHandlers(AbortSignal.prototype, 'abort');
defineRefused(AbortSignal, 'AbortSignal.', 'any');
publish(AbortSignal);

class AbortController {
  #signal = new AbortSignal(OURS);

  /** @param {unknown[]} args */
  constructor(...args) {
    construct(this, 'AbortController', args);
  }

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    runAtOnce(abort(this.#signal, reason, true));
  }
}
publish(AbortController);

module.exports = { AbortController, AbortSignal };
