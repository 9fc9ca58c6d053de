// Notes a gap when a script uses a built-in whose result depends on the machine, or that runs code
// which went through none of our rewrites.
'use strict';

const { calledByLibrary, noteGap } = require('binding');
const { intercept } = require('engine_gaps');
const { define, defineComputed } = require('properties');

const { apply, construct } = Reflect;
const { defineProperty, getOwnPropertyNames, getPrototypeOf, setPrototypeOf } = Object;

const LOCALE_METHOD = /^(toLocale|localeCompare)/;
const LOCAL_TIME_METHOD =
  /^([gs]et(FullYear|Year|Month|Date|Day|Hours|Minutes)|getTimezoneOffset|to(Date|Time)String)$/;
const UNREAD_CODE = 'the script runs code that was not checked for differences from V8';

/**
 * @param {object} owner
 * @param {RegExp} names
 * @param {string} gap
 */
function doubtMethods(owner, names, gap) {
  for (const name of getOwnPropertyNames(owner)) {
    if (!names.test(name)) continue;
    intercept(owner, name, (method, receiver, args) => {
      noteGap(gap);
      return apply(method, receiver, args);
    });
  }
}

/**
 * The value stays the engine's own, as a direct `eval` needs.
 * @param {string} name
 * @param {string} gap
 */
function doubtGlobal(name, gap) {
  const value = Reflect.get(globalThis, name);
  defineComputed(globalThis, name, () => {
    if (!calledByLibrary()) noteGap(gap);
    return value;
  });
}

/** @param {Function} example The constructor of such functions makes them from text. */
function doubtConstructor({ constructor }) {
  const watched = new Proxy(constructor, {
    apply: (target, _receiver, args) => (noteGap(UNREAD_CODE), construct(target, args)),
    construct: (target, args, heir) => (noteGap(UNREAD_CODE), construct(target, args, heir)),
  });
  defineProperty(constructor.prototype, 'constructor', { value: watched });
  return watched;
}

for (const type of [Object, String, Number, BigInt, Date, Array, getPrototypeOf(Uint8Array)])
  doubtMethods(type.prototype, LOCALE_METHOD, 'the script depends on the locale');
doubtMethods(Date.prototype, LOCAL_TIME_METHOD, 'the script depends on the time zone');

doubtGlobal('eval', UNREAD_CODE);
for (const name of ['WeakRef', 'FinalizationRegistry'])
  doubtGlobal(name, 'the script depends on garbage collection');

const WatchedFunction = doubtConstructor(Function);
define(globalThis, 'Function', WatchedFunction);
for (const example of [async () => {}, function* () {}, async function* () {}])
  setPrototypeOf(doubtConstructor(example), WatchedFunction);
