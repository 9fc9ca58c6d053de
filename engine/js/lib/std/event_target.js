// Event, CustomEvent and EventTarget, without a tree: every event is at its target.
'use strict';

const host = require('host');
const { isOwnFunction, markResult, unverified } = require('members/doubt');
const { checkNew, guardClass, markInstance } = require('members/guard');
const { codes, defineError } = require('std/errors');
const { PHASES, atRest, makeEventClass, stateOf } = require('std/event');
const { addListener, after, listOf, removeListener } = require('std/listeners');
const { validateObject } = require('std/validators');

/** @typedef {InstanceType<typeof Event>} Event */

const recursion = defineError(
  'ERR_EVENT_RECURSION',
  Error,
  (type) => `The event "${type}" is already being dispatched`,
);

const Event = makeEventClass((args) => {
  checkNew('Event', args);
  if (args.length === 0) throw codes.ERR_MISSING_ARGS('type');
  validateObject(args[1] ?? {}, 'options');
});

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

/** @type {WeakSet<object>} */
const resisting = new WeakSet();

/**
 * In some releases, stopImmediatePropagation does not stop the listeners that Node itself adds.
 * @param {import('./listeners').Registration} registration
 */
const mayResistStop = ({ callback }) => resisting.has(callback) || isOwnFunction(callback);

/**
 * @param {any} target
 * @param {string} type
 * @param {Function} listener A script's, which is called once.
 */
function listenDespiteStop(target, type, listener) {
  resisting.add(listener);
  target.addEventListener(type, listener, { once: true });
}

class EventTarget {
  constructor() {
    markInstance(this);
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
    if (!addListener(this, `${type}`, callback, options)) return;
    // A script may have lowered the default limit.
    if (listOf(this, `${type}`).length > Math.min(10, host.process.getMaxListeners()))
      host.doubtWarning('too many listeners');
    options?.signal?.addEventListener(
      'abort',
      () => this.removeEventListener(type, callback, { capture: Boolean(options.capture) }),
      { once: true },
    );
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  removeEventListener(type, callback, options) {
    removeListener(this, `${type}`, callback, options);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw codes.ERR_INVALID_ARG_TYPE('event', 'Event', event);
    const state = stateOf(event);
    if (state.path.length > 0) throw recursion(state.type);
    Object.assign(state, { target: this, current: this, phase: PHASES.AT_TARGET, path: [this] });
    state.isStale = false;
    const { type } = event;
    const list = listOf(this, type);
    // Node picks the next listener before it calls one. So a listener that is added
    // during the dispatch runs too, unless the last one added it.
    for (let current = list.at(0); current;) {
      // Before Node 20, stopImmediatePropagation lets the passive listeners right after it run.
      if (state.stoppedAtOnce && !(current.passive && host.nodeMajor < 20)) break;
      const next = after(list, current);
      if (!current.removed) {
        if (current.once) removeListener(this, type, current.callback, current.capture);
        state.passive = current.passive;
        if (current.passive && event.cancelable)
          unverified('gives a cancelable event to a passive listener');
        callListener(current.callback, this, event);
        state.isStale = true;
      }
      current = next;
    }
    if (state.stoppedAtOnce && type === 'abort' && list.some(mayResistStop))
      unverified("stops an abort event on its way to one of Node's own listeners");
    Object.assign(state, atRest());
    return !state.canceled;
  }
}

const { dispatchEvent } = EventTarget.prototype;

/**
 * Dispatches an event that the runtime made, rather than the script.
 * @param {EventTarget} target
 * @param {Event} event
 */
function dispatch(target, event, isTrusted = false) {
  stateOf(event).trusted = isTrusted;
  dispatchEvent.call(target, event);
}

/**
 * @param {EventTarget} target
 * @param {string} type
 */
const listenersOf = (target, type) => listOf(target, type).map((each) => each.callback);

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
      // Early releases of Node 16 give undefined.
      if (!handlers.has(this) && host.nodeMajor < 18)
        unverified(`reads on${type} before it is set`);
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (!handlers.has(this)) {
        const listener = (/** @type {Event} */ event) => handlers.get(this)?.call(this, event);
        this.addEventListener(type, markResult(listener, `setting on${type}`));
      }
      handlers.set(this, typeof handler === 'function' ? handler : null);
    },
  });
}

guardClass(Event);
guardClass(CustomEvent);
guardClass(EventTarget);

module.exports = {
  CustomEvent,
  Event,
  EventTarget,
  defineEventHandler,
  dispatch,
  listenDespiteStop,
  listenersOf,
};
