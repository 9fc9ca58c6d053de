// Makes an object have only the members that the real runtime has, and notices when a script looks
// for one that the real runtime has and we lack.
'use strict';

const binding = require('binding');
const host = require('host');
const { doubt, labelOf, nameOf, phraseOf, unverified } = require('members/doubt');
const { ruleOf } = require('members/rules');

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** Every function has these, so no recording lists them. */
const OF_ANY_FUNCTION = ['length', 'name', 'prototype'];
/** Stands for the newest recorded version. */
const NEWEST = 2 ** 30;
/** From one profile to the next. */
const VERSION_STEP = 2;

/**
 * Its type, and a function's length and name. A leading "?" says that only some releases have it.
 * @param {string} owner
 * @param {string} name
 */
const recorded = (owner, name, major = host.nodeMajor) =>
  binding.describeMember(host.recording, owner, major, name);

/**
 * @param {object} target
 * @param {string} owner
 * @returns {{keys: (string | symbol)[], lacking: number}} What only we have, and how much we lack.
 */
function compare(target, owner) {
  const found = binding.unrecordedKeys(host.recording, owner, host.nodeMajor, target);
  const keys = found.filter((key) => !isExempt(target, key));
  return { keys, lacking: found.lacking };
}

/**
 * Whether a recording would leave the key out.
 * @param {object} target
 * @param {string | symbol} key
 */
function isExempt(target, key) {
  if (typeof key === 'string')
    return key === '__tickwise' || (typeof target === 'function' && OF_ANY_FUNCTION.includes(key));
  const isShared = Symbol.keyFor(key) !== undefined;
  return !String(key).startsWith(isShared ? 'Symbol(nodejs.' : 'Symbol(Symbol.');
}

/**
 * @param {object} target
 * @param {string} owner
 * @param {(string | symbol)[]} hiddenKeys Taken from `target`. The library still finds them.
 * @param {boolean} isImitation False for a built-in of the language.
 */
function addFallback(target, owner, hiddenKeys, isImitation) {
  /** @type {Record<string, PropertyDescriptor | undefined>} */
  const hidden = Object.create(null);
  for (const key of hiddenKeys) {
    hidden[nameOf(key)] = getOwnPropertyDescriptor(target, key);
    Reflect.deleteProperty(target, key);
  }
  const base = binding.ownerOf(getPrototypeOf(target));
  // Node adds members within a major version, but no globals.
  const getsNewerMembers = isImitation && owner !== 'globalThis';

  /** @type {Parameters<typeof binding.insertFallback>[3]} */
  function onMiss(name, byLibrary, isTest) {
    if (byLibrary) return name === undefined ? undefined : hidden[name];
    if (name === undefined || name === 'toJSON') {
      if (isImitation) unverified(`lists the fields of ${phraseOf(owner)}`);
      return undefined;
    }
    // The base class has it, or has a fallback of its own for it.
    if (base && name !== 'constructor' && !(name in hidden) && recorded(base, name))
      return undefined;
    if (!isTest && ruleOf(owner, name)?.includes('unrecorded')) return hidden[name];
    if (recorded(owner, name)) {
      unverified(`uses ${labelOf(owner, name)}`);
      return hidden[name];
    }
    if (getsNewerMembers && recorded(owner, name, host.nodeMajor + VERSION_STEP))
      doubt(`looks for ${labelOf(owner, name)}`, 'which later releases of this Node may have');
    return undefined;
  }
  binding.insertFallback(host.recording, owner, target, onMiss, isImitation);
}

module.exports = { NEWEST, addFallback, compare, isExempt, recorded };
