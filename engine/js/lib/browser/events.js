// The DOM's events. Unlike Node's they travel through a tree, and a listener's error is reported at once.
'use strict';

const binding = require('binding');
const { whenAborted } = require('browser/abort_reactions');
const { describe, doubtMessage } = require('browser/error_text');
const { Event, newEvent } = require('browser/event_classes');
const { doubtType } = require('browser/event_types');
const { construct, publish } = require('browser/interfaces');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { unverified } = require('members/doubt');
const { PHASES, atRest, stateOf } = require('std/event');
const { addListener, listOf, removeListener } = require('std/listeners');

/** @typedef {import('./steps').Steps} Steps */
/** @typedef {InstanceType<typeof Event>} Event */

/** A node's method that gives the next target up. */
const PARENT = Symbol('parent');
/** A target's method that hears of each new listener: its type, and whether it captures. */
const ON_LISTEN = Symbol('onListen');
const { CAPTURING_PHASE, AT_TARGET, BUBBLING_PHASE } = PHASES;
const { apply } = Reflect;

/** @type {WeakMap<object, () => unknown>} From the listener behind an `on...` property to its value. */
const handlerOf = new WeakMap();
/** @type {WeakSet<object>} Events that were stopped outside the tree, where Chromium never forgets it. */
const everStopped = new WeakSet();

/**
 * @param {any} target
 * @param {string} type
 * @param {unknown} callback
 * @param {any} [options]
 */
function listen(target, type, callback, options) {
  if (options?.signal?.aborted || !addListener(target, type, callback, options)) return;
  const [added] = listOf(target, type).slice(-1);
  if (options?.signal) {
    const remove = () => added.removed || removeListener(target, type, callback, added.capture);
    whenAborted(options.signal, 'before', remove);
  }
  doubtType(target, type);
  target[ON_LISTEN]?.(type, added.capture);
}

class EventTarget {
  /** @param {unknown[]} args */
  constructor(...args) {
    construct(this, 'EventTarget', args);
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {any} [options]
   */
  addEventListener(type, callback, options) {
    if (callback === null || callback === undefined) return;
    if (Object(callback) !== callback)
      throw new TypeError(
        "Failed to execute 'addEventListener' on 'EventTarget': parameter 2 is not of type 'Object'.",
      );
    listen(this ?? globalThis, `${type}`, callback, options);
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
    const state = stateOf(event);
    if (state.path.length > 0) {
      throw new (require('std/dom_exception').DOMException)(
        "Failed to execute 'dispatchEvent' on 'EventTarget': The event is already being dispatched.",
        'InvalidStateError',
      );
    }
    if (state.stopped || state.trusted || everStopped.has(event))
      unverified("dispatches an event that was stopped, or one of the browser's own");
    runAtOnce(dispatch(this ?? globalThis, event, { byScript: true }));
    return !state.canceled;
  }
}
publish(EventTarget);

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
  const isInTree = target[PARENT] !== undefined;
  if (!isInTree) doubtMixedListeners(target, state.type);
  for (const capture of isInTree ? [true, false] : [undefined]) {
    for (const node of capture ? [...path].reverse() : state.options.bubbles ? path : [target]) {
      if (state.stopped) break;
      state.current = node;
      state.phase = node === target ? AT_TARGET : capture ? CAPTURING_PHASE : BUBBLING_PHASE;
      for (const each of eachLive(node, state, capture)) {
        const { callback } = each;
        if (each.once) removeListener(node, state.type, callback, each.capture);
        state.passive = each.passive;
        const call = () =>
          typeof callback === 'function'
            ? apply(callback, node, [event])
            : callback.handleEvent(event);
        yield labelled(handlerOf.get(callback)?.() ?? callback, () => guarded(call, atOnce));
      }
    }
  }
  if (state.stopped && !isInTree) everStopped.add(event);
  Object.assign(state, atRest(), { stopped: false, stoppedAtOnce: false });
}

/**
 * Outside the tree Chromium calls listeners as they were added, where the standard has two passes.
 * @param {object} target
 * @param {string} type
 */
function doubtMixedListeners(target, type) {
  const listeners = listOf(target, type);
  if (listeners.some((each) => each.capture !== listeners[0].capture))
    unverified(`has both capturing and other listeners for ${type} at its target`);
}

/**
 * The listeners that `node` has now, but for those that are removed or cut off before their turn.
 * @param {object} node
 * @param {any} state
 * @param {boolean | undefined} capture Undefined for both kinds.
 */
function* eachLive(node, state, capture) {
  for (const each of [...listOf(node, state.type)]) {
    if (each.capture === (capture ?? each.capture) && !each.removed && !state.stoppedAtOnce)
      yield each;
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
  const message = `Uncaught ${describe(error)}`;
  const event = newEvent('ErrorEvent', 'error', { message, error, cancelable: true });
  doubtMessage(stateOf(event).options);
  if (!isReporting) {
    isReporting = true;
    yield* dispatch(globalThis, event, { atOnce });
    isReporting = false;
  }
  if (!stateOf(event).canceled) binding.write(2, `${message}\n`);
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

module.exports = {
  EventTarget,
  ON_LISTEN,
  PARENT,
  dispatch,
  guarded,
  handlerOf,
  hasListeners,
  listen,
  report,
};
