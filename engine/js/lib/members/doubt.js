// Gaps that name what the script did, and on which line.
'use strict';

const { calledByLibrary, noteGap, noteGapHere, ownerOf: guardedOwnerOf } = require('binding');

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
function nameOf(key) {
  if (typeof key !== 'symbol') return key;
  const text = String(key).slice('Symbol('.length, -1);
  // A recording has one name for each of these in all versions.
  const isDisposal = text === 'Symbol.dispose' || text === 'Symbol.asyncDispose';
  return `[${isDisposal ? `nodejs${text.slice('Symbol'.length)}` : text}]`;
}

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
/** @type {WeakSet<Function>} Those that have the name, length and kind of the real function. */
const listedFunctions = new WeakSet();

/**
 * One that this library wrote for its own use or made on the way, and that is no listed member.
 * @param {unknown} value
 */
const isOwnFunction = (value) =>
  typeof value === 'function' &&
  require('host').placeOf(value).file?.startsWith('node:') &&
  !listedFunctions.has(value) &&
  !require('members/intrinsics').isBuiltInFunction(value);

/**
 * @param {unknown} value
 * @returns {string | undefined} Nothing for a value of the script's or the language's.
 */
const ownerOf = (value) =>
  guardedOwnerOf(value) ??
  results.get(value) ??
  (isOwnFunction(value) ? "one of the runtime's functions" : undefined);

/** @param {unknown} value */
const isResult = (value) => results.has(value);

/**
 * Makes it a gap for a script to read that field.
 * @param {object} value
 * @param {string | symbol} key
 * @param {string} phrase For `value`.
 */
function doubtReading(value, key, phrase) {
  const property = Object.getOwnPropertyDescriptor(value, key);
  if (property?.configurable === false) return;
  const own = property || key in value ? Reflect.get(value, key) : undefined;
  Object.defineProperty(value, key, {
    configurable: true,
    get() {
      if (!calledByLibrary()) unverified(`reads the ${nameOf(key)} of ${phrase}`);
      return own;
    },
    set(given) {
      const attributes = { writable: true, configurable: true, enumerable: this !== value };
      Object.defineProperty(this, key, { value: given, ...attributes });
    },
  });
}

/**
 * Marks a function or object that a listed member made. It acts as the real one does, but it is
 * built otherwise, so looking into it is a gap. guard.js marks each function that a member returns.
 * @template {object} T
 * @param {T} value
 * @param {string} maker Such as "util.deprecate".
 * @param {(string | symbol)[]} [doubted] The fields whose values are not the real ones.
 */
function markResult(
  value,
  maker,
  doubted = typeof value === 'function' ? ['name', 'length', 'prototype'] : [],
) {
  const phrase = `the result of ${maker}`;
  results.set(value, phrase);
  for (const key of doubted) doubtReading(value, key, phrase);
  return value;
}

/**
 * For a value on its way to the script, which may be one of this library's functions.
 * @template T
 * @param {T} value
 * @param {string} maker
 */
function markIfOwn(value, maker) {
  if (isOwnFunction(value) && !results.has(value) && guardedOwnerOf(value) === undefined)
    markResult(/** @type {object} */ (value), maker);
  return value;
}

/** Standard error is not judged, so it is no gap if text that is made for it differs. */
const printing = { isJudged: true };

/**
 * @template T
 * @param {boolean} isJudged
 * @param {() => T} print
 */
function whilePrinting(isJudged, print) {
  const before = printing.isJudged;
  printing.isJudged = isJudged;
  try {
    return print();
  } finally {
    printing.isJudged = before;
  }
}

/** @param {string} clause Why a text may differ from the real runtime's. */
function doubtText(clause) {
  if (printing.isJudged) noteGap(clause);
}

/**
 * Our imitations have other fields than the real ones. Call this before you walk a script's value.
 * @param {unknown} value
 * @param {string} verb Such as "prints".
 */
function doubtFields(value, verb) {
  const owner = ownerOf(value);
  // A Buffer's fields are its bytes.
  if (owner !== undefined && owner !== 'Buffer#' && printing.isJudged)
    unverified(`${verb} ${phraseOf(owner)}`);
}

module.exports = {
  doubt,
  doubtFields,
  doubtReading,
  doubtText,
  isOwnFunction,
  isResult,
  labelOf,
  listedFunctions,
  markIfOwn,
  markResult,
  nameOf,
  ownerOf,
  phraseOf,
  printing,
  unverified,
  whilePrinting,
};
