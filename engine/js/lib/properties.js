// Ways to define the properties of globals and built-in modules.
'use strict';

const { doubt, unverified } = require('members/doubt');

const { defineProperty } = Object;

/**
 * @param {object} target
 * @param {PropertyKey} name
 * @param {unknown} value
 * @param {boolean} [enumerable]
 */
function define(target, name, value, enumerable = false) {
  defineProperty(target, name, { value, enumerable, writable: true, configurable: true });
}

/**
 * A property that is computed at each read, until a script assigns to it.
 * @param {object} target
 * @param {PropertyKey} name
 * @param {() => unknown} get
 * @param {boolean} [enumerable]
 */
function defineComputed(target, name, get, enumerable = false) {
  /** @param {unknown} value */
  const set = (value) => define(target, name, value, enumerable);
  defineProperty(target, name, { get, set, enumerable, configurable: true });
}

/**
 * A property that is computed at its first read.
 * @param {object} target
 * @param {PropertyKey} name
 * @param {() => unknown} make
 * @param {boolean} [enumerable]
 */
function defineLazy(target, name, make, enumerable = false) {
  const get = () => {
    const value = make();
    define(target, name, value, enumerable);
    return value;
  };
  defineComputed(target, name, Object.assign(get, { make }), enumerable);
}

/**
 * Marks a getter that reports each use itself, so that members/guard.js leaves it alone.
 * @template {Function} Getter
 * @param {Getter} get
 */
const reporting = (get) => Object.assign(get, { reportsItself: true });

/**
 * The real one may be read-only, or have a setter.
 * @param {object} target
 * @param {string} name Of a computed property.
 * @param {string} label
 */
function doubtWriting(target, name, label) {
  defineProperty(target, name, {
    set(value) {
      unverified(`writes ${label}`);
      define(target, name, value, true);
    },
  });
}

/**
 * Properties that differ between machines or runs: reading one leaves a search incomplete.
 * @param {object} target
 * @param {string} prefix How a script names `target`.
 * @param {Record<string, unknown>} values
 */
function defineMachineFacts(target, prefix, values) {
  for (const [name, value] of Object.entries(values)) {
    const get = () => {
      doubt(`reads ${prefix}.${name}`, 'which depends on the machine');
      return value;
    };
    defineComputed(target, name, reporting(get), true);
    doubtWriting(target, name, `${prefix}.${name}`);
  }
}

/**
 * Names that exist, so that `typeof` finds them, but end the run at any real use.
 * @param {object} target
 * @param {string} prefix Comes before each name in the message.
 * @param {string} names Separated by spaces.
 * @param {'function' | 'object'} [type]
 */
function defineUnmodelled(target, prefix, names, type = 'function') {
  for (const name of names.split(/\s+/)) {
    const get = () => {
      const value = require('unmodelled').standIn(prefix + name, type);
      define(target, name, value);
      return value;
    };
    defineComputed(target, name, reporting(get));
    // A test may bring its own `fetch`.
    if (target !== globalThis || type !== 'function') doubtWriting(target, name, prefix + name);
  }
}

module.exports = {
  define,
  defineComputed,
  defineLazy,
  defineMachineFacts,
  defineUnmodelled,
  reporting,
};
