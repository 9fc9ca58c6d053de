// What the classes of a page have in common.
'use strict';

const { calledByLibrary } = require('binding');
const { unverified } = require('members/doubt');
const { checkNew, guardClass, markInstance } = require('members/guard');
const { define, defineUnmodelled, reporting } = require('properties');

/** The library passes this to a constructor, whose arguments then need no check. */
const OURS = Symbol('ours');

/**
 * Call it in each constructor.
 * @param {object} instance
 * @param {string} name Of the class.
 * @param {unknown[]} args
 */
function construct(instance, name, args) {
  if (!args.includes(OURS)) checkNew(name, args);
  markInstance(instance);
}

/**
 * Call it once the class is complete, and for a base class first.
 * @template {Function} Class
 * @param {Class} constructor
 * @param {number} length The number of arguments that it requires.
 */
function publish(constructor, length = 0) {
  const { name, prototype } = constructor;
  Object.defineProperty(constructor, 'length', { value: length });
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  guardClass(constructor);
  return constructor;
}

/**
 * For a class that a script cannot name, or that stands for several real ones.
 * @param {Function} constructor Published.
 */
function doubtName(constructor) {
  const get = () => {
    if (!calledByLibrary()) unverified(`reads ${constructor.name}#constructor`);
    return constructor;
  };
  Object.defineProperty(constructor.prototype, 'constructor', { get });
}

/**
 * As `defineUnmodelled`, for members that may be read-only or inherited: assigning one is a gap.
 * @param {object} target
 * @param {string} prefix
 * @param {string} names
 * @param {'function' | 'object'} [type]
 */
function defineRefused(target, prefix, names, type) {
  /** @type {Record<string, unknown>} */
  const standIns = {};
  defineUnmodelled(standIns, prefix, names, type);
  for (const name of names.split(/\s+/)) {
    Object.defineProperty(target, name, {
      configurable: true,
      get: reporting(() => standIns[name]),
      set(value) {
        unverified(`writes ${prefix}${name}`);
        define(this, name, value, true);
      },
    });
  }
}

module.exports = { OURS, construct, defineRefused, doubtName, publish };
