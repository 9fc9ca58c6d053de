// Reflection would show a script how our objects are built, which is not how the real ones are.
// These replacements of Object.keys and its kin note a gap for such an object, and hide fallbacks.
'use strict';

const { calledByLibrary, isFallback } = require('binding');
const {
  isResult,
  labelOf,
  nameOf,
  ownerOf,
  phraseOf,
  printing,
  unverified,
} = require('members/doubt');
const { recorded } = require('members/fallback');
const { describeBuiltIn } = require('members/intrinsics');
const { define } = require('properties');

const { apply } = Reflect;
const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Object;

const { isError } = /** @type {any} */ (Error);

/** V8 gives these to a function that is not strict. */
const ENGINE_KEYS = ['arguments', 'caller'];

/**
 * @param {any} owner
 * @param {string} names
 * @param {(subject: any, key: any) => void} check Runs only when a script is the caller.
 */
function watch(owner, names, check) {
  const takesReceiver = owner === Object.prototype;
  for (const name of names.split(' ')) {
    const original = owner[name];
    const replacement = {
      /** @param {unknown[]} args */
      [name](...args) {
        const subject = takesReceiver ? this : args[0];
        if (isSpecial(subject, check) && printing.isJudged && !calledByLibrary())
          check(subject, args[takesReceiver ? 0 : 1]);
        return apply(original, this, args);
      },
    }[name];
    define(owner, name, defineProperty(replacement, 'length', { value: original.length }));
  }
}

/**
 * @param {unknown} subject
 * @param {Function} check
 */
const isSpecial = (subject, check) =>
  check === doubtAllKeys ||
  typeof subject === 'function' ||
  ownerOf(subject) !== undefined ||
  ((check === doubtDefinition || check === doubtDefinitions) &&
    describeBuiltIn(subject) !== undefined);

/** @param {unknown} subject */
function doubtListedKeys(subject) {
  const owner = ownerOf(subject);
  if (owner !== undefined && owner !== 'Buffer#')
    unverified(`lists the fields of ${phraseOf(owner)}`);
}

/**
 * The standard leaves the order of a built-in's keys open, and lets an engine add some.
 * @param {unknown} subject
 */
function doubtAllKeys(subject) {
  doubtListedKeys(subject);
  if (ownerOf(subject) !== undefined) return;
  const kind =
    describeBuiltIn(subject) ??
    (typeof subject === 'function' ? 'a function' : isError(subject) && 'an error');
  if (kind) unverified(`lists the hidden fields of ${kind}`);
}

/**
 * @param {unknown} subject
 * @param {unknown} key
 */
function doubtKey(subject, key) {
  const name = Object(key) === key ? '' : nameOf(typeof key === 'symbol' ? key : `${key}`);
  const owner = ownerOf(subject);
  if (isResult(subject)) unverified(`asks how ${owner} is built`);
  else if (owner === undefined ? ENGINE_KEYS.includes(name) : name === '' || recorded(owner, name))
    unverified(`asks how ${owner === undefined ? `\`${name}\`` : labelOf(owner, name)} is defined`);
}

/**
 * A subclass may define what it likes.
 * @param {object} subject
 * @param {unknown} key
 */
function doubtDefinition(subject, key) {
  if (isGuarded(subject)) return doubtKey(subject, key);
  const builtIn = describeBuiltIn(subject);
  // The library may call it, where the real runtime has a copy of its own.
  if (builtIn && typeof key === 'string' && getOwnPropertyDescriptor(subject, key))
    unverified(`redefines ${builtIn}.${key}`);
}

/**
 * @param {object} subject
 * @param {unknown} descriptors
 */
function doubtDefinitions(subject, descriptors) {
  if (isGuarded(subject)) return doubtListedKeys(subject);
  for (const key of Object.keys(Object(descriptors))) doubtDefinition(subject, key);
}

/** @param {unknown} subject */
const isGuarded = (subject) =>
  ownerOf(subject) !== undefined && isFallback(getPrototypeOf(subject));

/**
 * @param {unknown} subject
 * @param {object | null} prototype As the engine gave it.
 * @param {boolean} byLibrary
 */
function withoutFallback(subject, prototype, byLibrary) {
  if (!isFallback(prototype)) return prototype;
  const owner = ownerOf(subject);
  if (owner !== undefined && !byLibrary) unverified(`reads the prototype of ${phraseOf(owner)}`);
  return getPrototypeOf(prototype);
}

function hideFallbacks() {
  for (const owner of [Object, Reflect]) {
    const original = owner.getPrototypeOf;
    const replacement = {
      /** @param {object} subject */
      getPrototypeOf(subject) {
        const prototype = original(subject);
        if (isResult(subject) && !calledByLibrary())
          unverified(`reads the prototype of ${ownerOf(subject)}`);
        return isFallback(prototype)
          ? withoutFallback(subject, prototype, calledByLibrary())
          : prototype;
      },
    };
    define(owner, 'getPrototypeOf', replacement.getPrototypeOf);
  }
  const original = /** @type {Function} */ (
    getOwnPropertyDescriptor(Object.prototype, '__proto__')?.get
  );
  defineProperty(Object.prototype, '__proto__', {
    get() {
      return withoutFallback(this, apply(original, this, []), false);
    },
  });
}

function watchReflection() {
  watch(Object, 'entries keys values freeze seal preventExtensions', doubtListedKeys);
  watch(
    Object,
    'getOwnPropertyDescriptors getOwnPropertyNames getOwnPropertySymbols',
    doubtAllKeys,
  );
  watch(Reflect, 'ownKeys', doubtAllKeys);
  watch(Object, 'getOwnPropertyDescriptor hasOwn', doubtKey);
  watch(Reflect, 'getOwnPropertyDescriptor', doubtKey);
  watch(Object.prototype, 'hasOwnProperty propertyIsEnumerable', doubtKey);
  watch(Object.prototype, '__lookupGetter__ __lookupSetter__', doubtKey);
  watch(Object.prototype, '__defineGetter__ __defineSetter__', doubtDefinition);
  for (const owner of [Object, Reflect]) watch(owner, 'defineProperty', doubtDefinition);
  for (const owner of [Object, Reflect]) {
    watch(owner, 'setPrototypeOf', (subject) => isGuarded(subject) && doubtListedKeys(subject));
  }
  watch(Object, 'defineProperties', doubtDefinitions);
  hideFallbacks();
}

module.exports = { watchReflection };
