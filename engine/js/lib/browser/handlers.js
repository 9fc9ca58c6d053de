// Properties such as `onclick`, whose handler keeps its place among the listeners when it is replaced.
'use strict';

const { classes } = require('browser/event_classes');
const { handlerOf, listen } = require('browser/events');
const { maySeeArgument } = require('browser/parameters');
const { unverified } = require('members/doubt');
const { removeListener } = require('std/listeners');

const { apply } = Reflect;

/**
 * @param {object} owner
 * @param {string} types Separated by spaces.
 * @param {(target: any) => void} [onSet]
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
            listener: (/** @type {unknown} */ event) => callHandler(made.handler, target, event),
          };
          slots.set(target, made);
          handlerOf.set(made.listener, () => made.handler);
          listen(target, type, made.listener);
        }
        onSet?.(target);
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
  if (target === globalThis && event.type === 'error' && event instanceof classes.ErrorEvent) {
    if (maySeeArgument(handler, 1)) unverified('may read the place of an error in onerror');
    const { error } = /** @type {any} */ (event);
    const message = maySeeArgument(handler, 0) ? /** @type {any} */ (event).message : '';
    if (apply(handler, target, [message, '', 0, 0, error]) === true) event.preventDefault();
  } else if (apply(handler, target, [event]) === false) {
    event.preventDefault();
  }
}

module.exports = { defineHandlers };
