// How the adapters get hold of a runner's objects. No runner can be given a reporter from outside
// without changing its output, so they wait for a telltale property to be assigned. That costs
// other processes nothing, and works whether the runner is CommonJS, an ES module or built in.
'use strict';
const debug = require('node:util').debuglog('tickwise');

/**
 * Makes a function harmless to a version of a runner whose objects are not as it expects.
 *
 * @template {unknown[]} Arguments
 * @param {(...args: Arguments) => void} action
 * @returns {(...args: Arguments) => void}
 */
function guarded(action) {
  return (...args) => {
    try {
      action(...args);
    } catch (error) {
      debug('cannot follow the test runner: %o', error);
    }
  };
}

/**
 * @param {object} object
 * @param {string} name
 * @param {unknown} value
 */
function assignOwn(object, name, value) {
  const ordinary = { value, writable: true, enumerable: true, configurable: true };
  return Reflect.defineProperty(object, name, ordinary);
}

/**
 * Calls `notice` with each heir of `prototype`, just after its property `name` is first assigned.
 *
 * @param {object} prototype
 * @param {string} name
 * @param {(heir: any) => void} notice
 */
function whenAssigned(prototype, name, notice) {
  const noticeSafely = guarded(notice);
  Object.defineProperty(prototype, name, {
    configurable: true,
    set(value) {
      if (assignOwn(this, name, value)) noticeSafely(this);
    },
  });
}

/**
 * Calls `notice` with the receiver and the arguments before each call of a method, if it exists.
 *
 * @param {any} owner
 * @param {string} name
 * @param {(receiver: any, ...args: any[]) => void} notice
 */
function beforeCall(owner, name, notice) {
  const original = owner[name];
  if (typeof original !== 'function') return;
  const noticeSafely = guarded(notice);
  /** @param {unknown[]} args */
  owner[name] = function (...args) {
    noticeSafely(this, ...args);
    return Reflect.apply(original, this, args);
  };
}

/**
 * Like `beforeCall`, for a method that leads to the user's code: it acts when the method is looked
 * up, so it sees no arguments, and adds no frame to the stack traces of failing tests.
 *
 * @param {any} prototype
 * @param {string} name
 * @param {(receiver: any) => void} notice
 */
function beforeLookup(prototype, name, notice) {
  const original = prototype[name];
  const noticeSafely = guarded(notice);
  Object.defineProperty(prototype, name, {
    get() {
      noticeSafely(this);
      return original;
    },
    set(value) {
      assignOwn(this, name, value);
    },
  });
}

module.exports = { guarded, whenAssigned, beforeCall, beforeLookup };
