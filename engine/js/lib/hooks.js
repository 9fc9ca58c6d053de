// The functions that script_guest.cc calls on every platform.
'use strict';

const { apply } = Reflect;
const { getOwnPropertyDescriptor } = Object;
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
 * Neither of the two below may run a script's code, since only a traced run calls them.
 * @param {unknown} value
 * @returns {value is Function}
 */
const isPlainFunction = (value) => typeof value === 'function' && classId(value) !== PROXY;

module.exports = {
  apply,
  noteSource,
  watchError,

  /** @param {unknown} callback */
  nameOf(callback) {
    const name = isPlainFunction(callback) && getOwnPropertyDescriptor(callback, 'name')?.value;
    return typeof name === 'string' && name !== '' ? name : '(anonymous)';
  },

  /** @param {any} handler */
  placeOf(handler) {
    const place = isPlainFunction(handler) ? placeOf(handler) : undefined;
    return typeof place?.file === 'string' ? place : undefined;
  },
};
