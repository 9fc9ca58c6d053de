// The DOM's events. Unlike Node's they travel through a tree, and a listener's error is reported at once.
'use strict';

const binding = require('binding');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { doubtMissingProperties } = require('properties');
const { PHASES, atRest, makeEventClass, stateOf } = require('std/event');
const { addListener, listOf, removeListener } = require('std/listeners');

/** @typedef {import('./steps').Steps} Steps */
/** @typedef {InstanceType<typeof Event>} Event */

/** A target's method that gives the next one up. */
const PARENT = Symbol('parent');
/** A target's method that hears the type of each new listener. */
const ON_LISTEN = Symbol('onListen');
const { CAPTURING_PHASE, AT_TARGET, BUBBLING_PHASE } = PHASES;

const Event = makeEventClass((args) => {
  if (args.length === 0)
    throw new TypeError("Failed to construct 'Event': 1 argument required, but only 0 present.");
});
doubtMissingProperties(Event.prototype, 'an event');

/**
 * A kind of event whose fields are its constructor's options.
 * @param {string} name
 * @param {Record<string, unknown>} defaults
 */
function eventClass(name, defaults) {
  const Kind = { [name]: class extends Event {} }[name];
  Object.defineProperty(Kind.prototype, Symbol.toStringTag, { value: name, configurable: true });
  for (const [field, fallback] of Object.entries(defaults)) {
    Object.defineProperty(Kind.prototype, field, {
      configurable: true,
      get() {
        const { options } = stateOf(this);
        return field in options ? options[field] : fallback;
      },
    });
  }
  return Kind;
}

const ErrorEvent = eventClass('ErrorEvent', { message: '', error: undefined });
const MouseEvent = eventClass('MouseEvent', { button: 0 });

class EventTarget {
  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  addEventListener(type, callback, options) {
    /** @type {any} */
    const target = this ?? globalThis;
    if (callback === null || callback === undefined || options?.signal?.aborted) return;
    if (Object(callback) !== callback)
      throw new TypeError(
        "Failed to execute 'addEventListener' on 'EventTarget': parameter 2 is not of type 'Object'.",
      );
    if (!addListener(target, `${type}`, callback, options)) return;
    if (options?.signal)
      require('browser/abort').whenAborted(options.signal, 'before', () =>
        removeListener(target, `${type}`, callback, options),
      );
    target[ON_LISTEN]?.(`${type}`);
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  removeEventListener(type, callback, options) {
    removeListener(this ?? globalThis, `${type}`, callback, options);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event))
      throw new TypeError(
        "Failed to execute 'dispatchEvent' on 'EventTarget': parameter 1 is not of type 'Event'.",
      );
    if (stateOf(event).path.length > 0) {
      throw new (require('std/dom_exception').DOMException)(
        'The event is already being dispatched.',
        'InvalidStateError',
      );
    }
    runAtOnce(dispatch(this ?? globalThis, event, { byScript: true }));
    return !event.defaultPrevented;
  }
}

/**
 * @param {any} target
 * @param {Event} event
 * @param {{byScript?: boolean, atOnce?: boolean, shownTarget?: object}} [how] `atOnce`: a script is
 *   on the stack. `shownTarget`: what the event gives as its target.
 * @returns {Steps}
 */
function* dispatch(
  target,
  event,
  { byScript = false, atOnce = byScript, shownTarget = target } = {},
) {
  const path = [];
  for (let node = target; node; node = node[PARENT]?.()) path.push(node);
  const state = Object.assign(stateOf(event), { target: shownTarget, path, trusted: !byScript });
  for (const capture of [true, false]) {
    for (const node of capture ? [...path].reverse() : state.options.bubbles ? path : [target]) {
      if (state.stopped) break;
      state.current = node;
      state.phase = node === target ? AT_TARGET : capture ? CAPTURING_PHASE : BUBBLING_PHASE;
      for (const { callback, once, passive } of eachLive(node, state, capture)) {
        if (once) removeListener(node, state.type, callback, capture);
        state.passive = passive;
        const call = () =>
          typeof callback === 'function' ? callback.call(node, event) : callback.handleEvent(event);
        yield labelled(handlerOf.get(callback)?.() ?? callback, () => guarded(call, atOnce));
      }
    }
  }
  Object.assign(state, atRest(), { stopped: false, stoppedAtOnce: false });
}

/**
 * The listeners that `node` has now, but for those that are removed or cut off before their turn.
 * @param {object} node
 * @param {any} state
 * @param {boolean} capture
 */
function* eachLive(node, state, capture) {
  for (const each of [...listOf(node, state.type)]) {
    if (each.capture === capture && !each.removed && !state.stoppedAtOnce) yield each;
  }
}

let isReporting = false;

/**
 * Tells the window's listeners of an uncaught error, and else the console.
 * @param {unknown} error
 * @param {boolean} atOnce
 * @returns {Steps}
 */
function* report(error, atOnce) {
  const message = `Uncaught ${require('browser/errors').describe(error)}`;
  const event = new ErrorEvent('error', { message, error, cancelable: true });
  if (!isReporting) {
    isReporting = true;
    yield* dispatch(globalThis, event, { atOnce });
    isReporting = false;
  }
  if (!event.defaultPrevented) binding.write(2, `${message}\n`);
}

/**
 * Runs a script's callback and reports its error. Chromium does that before the callback's
 * microtasks, and the standard after them.
 * @param {() => unknown} call
 * @param {boolean} [atOnce] A script is on the stack, so no microtasks follow.
 */
function guarded(call, atOnce = false) {
  try {
    call();
  } catch (error) {
    if (
      !atOnce &&
      !isReporting &&
      hasListeners(globalThis, 'error') &&
      binding.errorsFollowMicrotasks()
    ) {
      continueWith(report(error, false));
    } else {
      runAtOnce(report(error, true));
    }
  }
}

/**
 * @param {object} target
 * @param {string} type
 */
const hasListeners = (target, type) => listOf(target, type).length > 0;

/** @type {WeakMap<object, () => unknown>} From the listener behind an `on...` property to its value. */
const handlerOf = new WeakMap();

/**
 * Adds properties such as `onclick`, whose handler keeps its place among the listeners when it is replaced.
 * @param {object} owner
 * @param {string} types Separated by spaces.
 * @param {(target: any, type: string) => void} [onSet]
 */
function defineHandlers(owner, types, onSet) {
  for (const type of types.split(/\s+/)) {
    /** @type {WeakMap<object, {handler: Function, listener: Function}>} */
    const slots = new WeakMap();
    Object.defineProperty(owner, `on${type}`, {
      configurable: true,
      get() {
        return slots.get(this ?? globalThis)?.handler ?? null;
      },
      set(handler) {
        const target = this ?? globalThis;
        const slot = slots.get(target);
        if (typeof handler !== 'function') {
          removeListener(target, type, slot?.listener, false);
          slots.delete(target);
        } else if (slot) {
          slot.handler = handler;
        } else {
          const made = {
            handler,
            listener: (/** @type {Event} */ event) => callHandler(made.handler, target, event),
          };
          slots.set(target, made);
          handlerOf.set(made.listener, () => made.handler);
          EventTarget.prototype.addEventListener.call(target, type, made.listener);
        }
        onSet?.(target, type);
      },
    });
  }
}

/**
 * @param {Function} handler
 * @param {object} target
 * @param {any} event
 */
function callHandler(handler, target, event) {
  if (target === globalThis && event instanceof ErrorEvent && event.type === 'error') {
    if (handler.length > 1) binding.noteGap('window.onerror may read the place of an error');
    const { message, error } = /** @type {any} */ (event);
    if (handler.call(target, message, '', 0, 0, error) === true) event.preventDefault();
  } else if (handler.call(target, event) === false) {
    event.preventDefault();
  }
}

const classes = {
  CustomEvent: eventClass('CustomEvent', { detail: null }),
  ErrorEvent,
  Event,
  EventTarget,
  HashChangeEvent: eventClass('HashChangeEvent', { oldURL: '', newURL: '' }),
  MessageEvent: eventClass('MessageEvent', {
    data: null,
    origin: '',
    source: null,
    ports: Object.freeze([]),
  }),
  MouseEvent,
  PageTransitionEvent: eventClass('PageTransitionEvent', { persisted: false }),
  ProgressEvent: eventClass('ProgressEvent', { lengthComputable: false, loaded: 0, total: 0 }),
  PromiseRejectionEvent: eventClass('PromiseRejectionEvent', {
    promise: undefined,
    reason: undefined,
  }),
};

module.exports = {
  ...classes,
  ON_LISTEN,
  PARENT,
  classes,
  defineHandlers,
  dispatch,
  guarded,
  hasListeners,
  report,
};
