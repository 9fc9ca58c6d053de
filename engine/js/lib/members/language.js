// Makes Array, Promise and the language's other built-ins have the members that they have in the
// real runtime. engine_gaps.js covers the members whose results differ.
'use strict';

const { calledByLibrary } = require('binding');
const { labelOf, nameOf, unverified } = require('members/doubt');
const { NEWEST, addFallback, compare, recorded } = require('members/fallback');
const { findIntrinsics } = require('members/intrinsics');
const { watchReflection } = require('members/reflection');
const { define } = require('properties');

const { apply } = Reflect;
const { defineProperty, getOwnPropertyDescriptor } = Object;

/**
 * A fallback above Array.prototype slows `push` down, so there is one only if a version lacks these.
 * The library uses no newer method of an array.
 * @type {(string | symbol)[]}
 */
const ARRAY_METHODS_IN_USE = ['at', 'flat', 'flatMap'];

/**
 * @param {any} target
 * @param {string} owner
 * @param {string} name
 */
function doubtMember(target, owner, name) {
  const { get, value } = getOwnPropertyDescriptor(target, name) ?? {};
  defineProperty(target, name, {
    get() {
      if (!calledByLibrary()) unverified(`reads ${labelOf(owner, name)}`);
      return get ? apply(get, this, []) : value;
    },
    set(given) {
      define(this, name, given, this !== target);
    },
  });
}

/** Call it last in a platform's boot. */
function matchLanguage() {
  watchReflection();
  for (const name of ['arguments', 'caller']) doubtMember(Function.prototype, 'Function#', name);
  for (const name of ['anchor', 'fontcolor', 'fontsize', 'link'])
    doubtMember(String.prototype, 'String#', name);
  for (const [target, owner] of findIntrinsics()) {
    const { keys, lacking } = compare(target, owner);
    /** @param {string | symbol} key */
    const mayBeInUse = (key) =>
      owner === 'Array#'
        ? ARRAY_METHODS_IN_USE.includes(key)
        : recorded(owner, nameOf(key), NEWEST);
    if (lacking > 0 || keys.some(mayBeInUse)) addFallback(target, owner, keys, false);
    else for (const key of keys) Reflect.deleteProperty(target, key);
  }
}

module.exports = { matchLanguage };
