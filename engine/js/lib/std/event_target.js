// Event, CustomEvent and EventTarget, without a tree: every event is at its target.
'use strict';

const { codes, defineError } = require('std/errors');
const { validateObject } = require('std/validators');

/** @typedef {{callback: any, capture: boolean, once: boolean, passive: boolean, removed: boolean}} Registration */
/** @typedef {{bubbles?: boolean, cancelable?: boolean, composed?: boolean, detail?: unknown}} EventOptions */
/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {EventOptions} options
 * @property {number} [timeStamp]
 * @property {object | null} target
 * @property {boolean} [dispatching]
 * @property {boolean} [trusted]
 * @property {boolean} [canceled]
 * @property {boolean} [passive] Whether the running listener may not cancel.
 * @property {boolean} [stopped]
 * @property {boolean} [stoppedAtOnce]
 */

const recursion = defineError(
  'ERR_EVENT_RECURSION',
  Error,
  (type) => `The event "${type}" is already being dispatched`,
);

/** @type {(event: Event) => EventState} */
let stateOf;
/** @type {(target: EventTarget) => Map<string, Registration[]>} */
let registrationsOf;

class Event {
  static NONE = 0;
  static CAPTURING_PHASE = 1;
  static AT_TARGET = 2;
  static BUBBLING_PHASE = 3;

  /** @type {EventState} */
  #state;
  static {
    stateOf = (event) => event.#state;
  }

  /**
   * @param {string} type
   * @param {EventOptions | null} [options]
   */
  constructor(type, options) {
    if (arguments.length === 0) throw codes.ERR_MISSING_ARGS('type');
    validateObject(options ?? {}, 'options');
    this.#state = { type: `${type}`, options: { ...options }, target: null };
  }

  get type() {
    return this.#state.type;
  }
  get target() {
    return this.#state.target;
  }
  get srcElement() {
    return this.#state.target;
  }
  get currentTarget() {
    return this.#state.dispatching ? this.#state.target : null;
  }
  get eventPhase() {
    return this.#state.dispatching ? Event.AT_TARGET : Event.NONE;
  }
  get bubbles() {
    return Boolean(this.#state.options.bubbles);
  }
  get cancelable() {
    return Boolean(this.#state.options.cancelable);
  }
  get composed() {
    return Boolean(this.#state.options.composed);
  }
  get defaultPrevented() {
    return Boolean(this.#state.canceled);
  }
  get returnValue() {
    return !this.#state.canceled;
  }
  get isTrusted() {
    return Boolean(this.#state.trusted);
  }
  // Read on first use: a clock reading that no script looks at would only widen a search.
  get timeStamp() {
    return (this.#state.timeStamp ??= performance.now());
  }
  get cancelBubble() {
    return Boolean(this.#state.stopped);
  }
  set cancelBubble(stop) {
    this.#state.stopped ||= Boolean(stop);
  }
  get [Symbol.toStringTag]() {
    return 'Event';
  }

  composedPath() {
    return this.#state.dispatching ? [this.#state.target] : [];
  }

  preventDefault() {
    if (this.cancelable && !this.#state.passive) this.#state.canceled = true;
  }

  stopPropagation() {
    this.#state.stopped = true;
  }

  stopImmediatePropagation() {
    this.#state.stopped = true;
    this.#state.stoppedAtOnce = true;
  }
}

class CustomEvent extends Event {
  get detail() {
    return stateOf(this).options.detail ?? null;
  }
  get [Symbol.toStringTag]() {
    return 'CustomEvent';
  }
}

/**
 * A listener's error is an uncaught exception of the next tick, and the other listeners still run.
 * @param {unknown} error
 */
function reportListenerError(error) {
  require('host').nextTick(() => {
    throw error;
  });
}

/**
 * @param {any} callback
 * @param {EventTarget} target
 * @param {Event} event
 */
function callListener(callback, target, event) {
  try {
    const result =
      typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event);
    if (typeof result?.then === 'function') result.then(undefined, reportListenerError);
  } catch (error) {
    reportListenerError(error);
  }
}

/** @param {any} options */
const capturesOf = (options) => Boolean(typeof options === 'boolean' ? options : options?.capture);

class EventTarget {
  /** @type {Map<string, Registration[]>} */
  #registrations = new Map();
  static {
    registrationsOf = (target) => target.#registrations;
  }

  get [Symbol.toStringTag]() {
    return 'EventTarget';
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  addEventListener(type, callback, options) {
    if (arguments.length < 2) throw codes.ERR_MISSING_ARGS('type', 'listener');
    if (callback === null || callback === undefined || options?.signal?.aborted) return;
    if (Object(callback) !== callback)
      throw codes.ERR_INVALID_ARG_TYPE('listener', 'EventListener', callback);
    const capture = capturesOf(options);
    const list = this.#registrations.get(`${type}`) ?? [];
    if (
      list.some((each) => !each.removed && each.callback === callback && each.capture === capture)
    )
      return;
    list.push({
      callback,
      capture,
      once: Boolean(options?.once),
      passive: Boolean(options?.passive),
      removed: false,
    });
    this.#registrations.set(`${type}`, list);
    options?.signal?.addEventListener(
      'abort',
      () => this.removeEventListener(type, callback, capture),
      { once: true },
    );
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  removeEventListener(type, callback, options) {
    const list = this.#registrations.get(`${type}`) ?? [];
    const index = list.findIndex(
      (each) => each.callback === callback && each.capture === capturesOf(options),
    );
    if (index >= 0) list.splice(index, 1)[0].removed = true;
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw codes.ERR_INVALID_ARG_TYPE('event', 'Event', event);
    const state = stateOf(event);
    if (state.dispatching) throw recursion(state.type);
    Object.assign(state, { target: this, dispatching: true });
    const list = this.#registrations.get(state.type) ?? [];
    // Node picks the next listener before it calls one. So a listener that is added
    // during the dispatch runs too, unless the last one added it.
    const visited = new Set();
    for (let current = list.at(0); current && !state.stoppedAtOnce;) {
      visited.add(current);
      const next = list.find((each) => !visited.has(each));
      if (!current.removed) {
        if (current.once) this.removeEventListener(state.type, current.callback, current.capture);
        state.passive = current.passive;
        callListener(current.callback, this, event);
      }
      current = next;
    }
    Object.assign(state, { dispatching: false, passive: false });
    return !state.canceled;
  }
}

/**
 * Dispatches an event that the runtime made, rather than the script.
 * @param {EventTarget} target
 * @param {Event} event
 */
function dispatchTrusted(target, event) {
  stateOf(event).trusted = true;
  EventTarget.prototype.dispatchEvent.call(target, event);
}

/**
 * @param {EventTarget} target
 * @param {string} type
 */
const listenersOf = (target, type) =>
  (registrationsOf(target).get(type) ?? []).map((each) => each.callback);

/**
 * Adds a property such as `onabort`, whose handler keeps its place among the listeners when it is replaced.
 * @param {object} prototype
 * @param {string} type
 */
function defineEventHandler(prototype, type) {
  /** @type {WeakMap<object, Function | null>} */
  const handlers = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    configurable: true,
    enumerable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (!handlers.has(this))
        this.addEventListener(type, (/** @type {Event} */ event) =>
          handlers.get(this)?.call(this, event),
        );
      handlers.set(this, typeof handler === 'function' ? handler : null);
    },
  });
}

module.exports = {
  CustomEvent,
  Event,
  EventTarget,
  defineEventHandler,
  dispatchTrusted,
  listenersOf,
};
