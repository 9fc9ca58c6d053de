// The Event that Node and a page have in common. They dispatch it by different rules.
'use strict';

const { unverified } = require('members/doubt');
const { markInstance } = require('members/guard');

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {Record<string, any>} options
 * @property {object | null} target
 * @property {object | null} current
 * @property {number} phase
 * @property {object[]} path Empty unless the event is being dispatched.
 * @property {number} [timeStamp]
 * @property {boolean} [isStale] Node forgets the dispatch after its first listener, by version.
 * @property {boolean} [trusted]
 * @property {boolean} [canceled]
 * @property {boolean} [passive] Whether the running listener may not cancel.
 * @property {boolean} [stopped]
 * @property {boolean} [stoppedAtOnce]
 */

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** @type {WeakMap<object, EventState>} */
const states = new WeakMap();

/** @param {object} event */
const stateOf = (event) => /** @type {EventState} */ (states.get(event));

/**
 * @param {object} event
 * @param {string} name
 */
function dispatchOf(event, name) {
  if (stateOf(event).isStale) unverified(`reads Event#${name} after its first listener`);
  return stateOf(event);
}

/** The part of a state that holds outside a dispatch. */
const atRest = () => ({ current: null, phase: PHASES.NONE, path: [], passive: false });

/** @param {(args: unknown[]) => void} validate Throws this platform's errors for the constructor. */
function makeEventClass(validate) {
  class Event {
    /**
     * @param {string} type
     * @param {any} [options]
     */
    constructor(type, options = undefined) {
      validate([...arguments]);
      markInstance(this);
      states.set(this, { type: `${type}`, options: { ...options }, target: null, ...atRest() });
    }

    get type() {
      return stateOf(this).type;
    }
    get target() {
      return stateOf(this).target;
    }
    get srcElement() {
      return stateOf(this).target;
    }
    get currentTarget() {
      return dispatchOf(this, 'currentTarget').current;
    }
    get eventPhase() {
      return dispatchOf(this, 'eventPhase').phase;
    }
    get bubbles() {
      return Boolean(stateOf(this).options.bubbles);
    }
    get cancelable() {
      return Boolean(stateOf(this).options.cancelable);
    }
    get composed() {
      return Boolean(stateOf(this).options.composed);
    }
    get defaultPrevented() {
      return Boolean(stateOf(this).canceled);
    }
    get returnValue() {
      return !stateOf(this).canceled;
    }
    get isTrusted() {
      return Boolean(stateOf(this).trusted);
    }
    // Read on first use: a clock reading that no script looks at would only widen a search.
    get timeStamp() {
      return (stateOf(this).timeStamp ??= require('clocks').performance.now());
    }
    get cancelBubble() {
      const { stopped, stoppedAtOnce, isStale } = stateOf(this);
      if (stoppedAtOnce && isStale !== undefined)
        unverified('reads Event#cancelBubble after stopImmediatePropagation');
      return Boolean(stopped);
    }
    set cancelBubble(stop) {
      stateOf(this).stopped ||= Boolean(stop);
    }
    get [Symbol.toStringTag]() {
      return 'Event';
    }

    composedPath() {
      return [...dispatchOf(this, 'composedPath').path];
    }

    preventDefault() {
      const state = stateOf(this);
      if (state.options.cancelable && !state.passive) state.canceled = true;
    }

    stopPropagation() {
      stateOf(this).stopped = true;
    }

    stopImmediatePropagation() {
      stateOf(this).stopped = stateOf(this).stoppedAtOnce = true;
    }
  }
  return Object.assign(Event, PHASES);
}

module.exports = { PHASES, atRest, makeEventClass, stateOf };
