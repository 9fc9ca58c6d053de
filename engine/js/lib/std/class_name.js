// The built-in class of an object, which neither its prototype nor its tag can fake.
'use strict';

const { classId } = require('host');

/** `new Error` needs a running script. */
function engineError() {
  try {
    return new Array(-1);
  } catch (error) {
    return /** @type {object} */ (error);
  }
}

/** @type {Record<string, object>} */
const EXAMPLES = {
  Array: [],
  ArrayBuffer: new ArrayBuffer(0),
  AsyncGenerator: (async function* () {})(),
  BigInt: Object(0n),
  Boolean: Object(false),
  DataView: new DataView(new ArrayBuffer(0)),
  Date: new Date(0),
  Error: engineError(),
  Generator: (function* () {})(),
  Map: new Map(),
  'Map Iterator': new Map().keys(),
  Number: Object(0),
  Promise: new Promise(() => {}),
  Proxy: new Proxy({}, {}),
  RegExp: /./,
  Set: new Set(),
  'Set Iterator': new Set().keys(),
  SharedArrayBuffer: new SharedArrayBuffer(0),
  String: Object(''),
  Symbol: Object(Symbol.iterator),
  WeakMap: new WeakMap(),
  WeakRef: new WeakRef(Object),
  WeakSet: new WeakSet(),
};
const NAMES = new Map(Object.entries(EXAMPLES).map(([name, example]) => [classId(example), name]));
const TypedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/**
 * @param {object} value
 * @returns {string} 'Object' for any class that is not listed here.
 */
function className(value) {
  const name =
    NAMES.get(classId(value)) ?? Reflect.get(TypedArrayPrototype, Symbol.toStringTag, value);
  if (name) return name;
  const isArguments =
    !(Symbol.toStringTag in value) &&
    Object.prototype.toString.call(value) === '[object Arguments]';
  return isArguments ? 'Arguments' : 'Object';
}

module.exports = { className };
