// Gaps that name what the script did, and on which line.
'use strict';

const { calledByLibrary, noteGapHere, ownerOf: guardedOwnerOf } = require('binding');

/** Finding the line is costly, so each act is noted where it first happens. */
const noted = Object.create(null);

/**
 * @param {string} act Such as "reads process.pid".
 * @param {string} reason Such as "which depends on the machine".
 * @param {boolean} [warns] Whether a plain run reports it too.
 */
function doubt(act, reason, warns = false) {
  noted[act] ||= noteGapHere(act, reason, warns);
}

/** @param {string} act Something that no test compares with the real runtime. */
function unverified(act) {
  doubt(act, 'which is not verified against the real runtime', true);
}

/**
 * How a recording and a list spell a key.
 * @param {string | symbol} key
 */
const nameOf = (key) => (typeof key === 'symbol' ? `[${String(key).slice(7, -1)}]` : key);

/**
 * Such as `fs.readFile`, `Timeout#ref` and `setTimeout`.
 * @param {string} owner
 * @param {string} name
 */
function labelOf(owner, name) {
  if (owner === 'globalThis' && name[0] !== '[') return name;
  return owner.endsWith('#') || name[0] === '[' ? owner + name : `${owner}.${name}`;
}

/** @param {string} owner */
const phraseOf = (owner) => (owner.endsWith('#') ? `an instance of ${owner.slice(0, -1)}` : owner);

/** @type {WeakMap<any, string>} */
const results = new WeakMap();

/** @param {unknown} value */
const ownerOf = (value) => guardedOwnerOf(value) ?? results.get(value);

/**
 * Marks a function or object that a listed member made. It acts as the real one does, but it is
 * built otherwise, so looking into it is a gap.
 * @template {object} T
 * @param {T} value
 * @param {string} maker Such as "util.deprecate".
 */
function markResult(value, maker) {
  const phrase = `the result of ${maker}`;
  results.set(value, phrase);
  for (const key of typeof value === 'function' ? ['name', 'length'] : []) {
    const own = Reflect.get(value, key);
    Object.defineProperty(value, key, {
      get() {
        if (!calledByLibrary()) unverified(`reads the ${key} of ${phrase}`);
        return own;
      },
    });
  }
  return value;
}

/**
 * Our imitations have other fields than the real ones. Call this before you walk a script's value.
 * @param {unknown} value
 * @param {string} verb Such as "prints".
 */
function doubtFields(value, verb) {
  const owner = ownerOf(value);
  // A Buffer's fields are its bytes.
  if (owner !== undefined && owner !== 'Buffer#') unverified(`${verb} ${phraseOf(owner)}`);
}

module.exports = { doubt, doubtFields, labelOf, markResult, nameOf, ownerOf, phraseOf, unverified };
