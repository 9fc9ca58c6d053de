// The functions that script_guest.cc calls on every platform, and the browser's nameOf.
'use strict';

const { apply } = Reflect;
const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const toText = String;
const { classId } = require('binding');
const { watchError } = require('engine_errors');
const { placeOf } = require('host');
const { doubtPower, power, raise } = require('powers');
const { noteSource } = require('source_features');
const { copyStack } = require('watched_properties');
require('unchecked_builtins');

Object.assign(require('clocks').rewriting, {
  ...require('async_generators').rewriting,
  forAwait: () => new (require('for_await').Loop)(),
  copyStack,
  doubtPower,
  power,
  raise,
  watchError,
});

const PROXY = classId(new Proxy({}, {}));

/**
 * Nothing below may run a script's code, since only a traced run calls it.
 * @param {unknown} value
 * @returns {value is Function}
 */
const isPlainFunction = (value) => typeof value === 'function' && classId(value) !== PROXY;

/**
 * Empty unless the object has or inherits that property as a plain string.
 * @param {object | null} object
 * @param {string} key
 * @returns {string}
 */
function plainText(object, key) {
  for (let at = object; at !== null && classId(at) !== PROXY; at = getPrototypeOf(at)) {
    const own = getOwnPropertyDescriptor(at, key);
    if (own !== undefined) return typeof own.value === 'string' ? own.value : '';
  }
  return '';
}

module.exports = {
  apply,
  noteSource,
  watchError,

  /** @param {unknown} callback */
  nameOf: (callback) => (isPlainFunction(callback) && plainText(callback, 'name')) || '(anonymous)',

  /** @param {any} thrown */
  describeThrown(thrown) {
    if (typeof thrown !== 'object' && typeof thrown !== 'function') return toText(thrown);
    const name = plainText(thrown, 'name');
    const message = plainText(thrown, 'message');
    return name && message ? `${name}: ${message}` : name || message;
  },

  /** @param {any} handler */
  placeOf(handler) {
    const place = isPlainFunction(handler) ? placeOf(handler) : undefined;
    return typeof place?.file === 'string' ? place : undefined;
  },
};
