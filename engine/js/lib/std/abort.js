// AbortController and AbortSignal.
'use strict';

const { calledByLibrary } = require('binding');
const host = require('host');
const { unverified } = require('members/doubt');
const { guardClass, markInstance } = require('members/guard');
const { DOMException } = require('std/dom_exception');
const { codes } = require('std/errors');
const { Event, EventTarget, defineEventHandler, dispatch } = require('std/event_target');
const profile = require('std/profile');
const { validateAbortSignal, validateInteger } = require('std/validators');

const inspectCustom = Symbol.for('nodejs.util.inspect.custom');
/** Scripts cannot construct a signal, because they lack this. */
const PERMIT = Symbol('permit');

const defaultReason = () => new DOMException('This operation was aborted', 'AbortError');

/** @type {(signal: AbortSignal, reason: unknown) => void} */
let abortSignal;

class AbortSignal extends EventTarget {
  #aborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {AbortSignal[] | undefined} For a signal from `any`: the original signals that it follows. */
  #sources;
  /** @type {Set<AbortSignal>} */
  #followers = new Set();

  static {
    // All followers are marked before any listener runs.
    abortSignal = (signal, reason) => {
      if (signal.#aborted) return;
      const signals = [signal, ...signal.#followers].filter((each) => !each.#aborted);
      for (const each of signals) {
        each.#aborted = true;
        each.#reason = reason;
      }
      for (const each of signals) dispatch(each, new Event('abort'), true);
    };
  }

  /** @param {symbol} permit */
  constructor(permit) {
    if (permit !== PERMIT) throw codes.ERR_ILLEGAL_CONSTRUCTOR();
    super();
  }

  get aborted() {
    return this.#aborted;
  }
  get reason() {
    return profile.hasAbortReason ? this.#reason : undefined;
  }
  get [Symbol.toStringTag]() {
    return 'AbortSignal';
  }

  throwIfAborted() {
    if (this.#aborted) throw this.#reason;
  }

  [inspectCustom]() {
    return `AbortSignal { aborted: ${this.#aborted} }`;
  }

  /** @param {unknown} [reason] */
  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(PERMIT);
    abortSignal(signal, reason);
    return signal;
  }

  /**
   * Its timer does not keep the loop alive.
   * @param {number} delay
   */
  static timeout(delay) {
    if (delay === 0 && host.nodeMajor < 18) unverified('calls AbortSignal.timeout(0)');
    validateInteger(delay, 'delay', 0, 2 ** 32 - 1);
    const signal = new AbortSignal(PERMIT);
    const expire = () =>
      abortSignal(
        signal,
        new DOMException('The operation was aborted due to timeout', 'TimeoutError'),
      );
    host.timers.setTimeout(expire, delay).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} iterable */
  static any(iterable) {
    const signals = [...iterable];
    signals.forEach((each, index) => validateAbortSignal(each ?? null, `signals[${index}]`));
    const aborted = signals.find((each) => each.#aborted);
    if (aborted) return AbortSignal.abort(aborted.#reason);
    const signal = new AbortSignal(PERMIT);
    signal.#sources = signals.flatMap((each) => each.#sources ?? [each]);
    for (const source of signal.#sources) source.#followers.add(signal);
    return signal;
  }
}
defineEventHandler(AbortSignal.prototype, 'abort');

class AbortController {
  #signal = new AbortSignal(PERMIT);

  constructor() {
    markInstance(this);
  }

  get signal() {
    return this.#signal;
  }
  get [Symbol.toStringTag]() {
    return 'AbortController';
  }

  /** @param {unknown} [reason] */
  abort(reason = defaultReason()) {
    abortSignal(this.#signal, reason);
  }

  [inspectCustom]() {
    return `AbortController { signal: ${this.#signal[inspectCustom]()} }`;
  }
}

guardClass(AbortSignal);
guardClass(AbortController);

// Early releases of Node 16 have no default reason.
const readReason = Object.getOwnPropertyDescriptor(AbortSignal.prototype, 'reason')?.get;
if (readReason && host.nodeMajor < 18) {
  Reflect.defineProperty(AbortSignal.prototype, 'reason', {
    get() {
      const value = readReason.call(this);
      if (value instanceof DOMException && value.name === 'AbortError' && !calledByLibrary())
        unverified("reads a signal's default reason");
      return value;
    },
  });
}

module.exports = { AbortController, AbortSignal };
