// util.types: what a value is, whatever its prototype claims.
'use strict';

const { guard } = require('members/guard');
const { className } = require('std/class_name');

/**
 * The engine's class for an object, and '' for a primitive.
 * @param {any} value
 * @returns {string}
 */
const classOf = (value) => (Object(value) === value ? className(value) : '');

/**
 * @param {string[]} names
 * @returns {(value: unknown) => boolean}
 */
const hasClass =
  (...names) =>
  (value) =>
    names.includes(classOf(value));

/**
 * @param {string[]} tags
 * @returns {(value: any) => boolean}
 */
const isFunctionOf =
  (...tags) =>
  (value) =>
    typeof value === 'function' && tags.includes(value[Symbol.toStringTag]);

/** @type {Record<string, (value: any) => boolean>} */
const types = {
  isAnyArrayBuffer: hasClass('ArrayBuffer', 'SharedArrayBuffer'),
  isArgumentsObject: hasClass('Arguments'),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: isFunctionOf('AsyncFunction', 'AsyncGeneratorFunction'),
  isBoxedPrimitive: hasClass('BigInt', 'Boolean', 'Number', 'String', 'Symbol'),
  isExternal: () => false,
  isGeneratorFunction: isFunctionOf('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: hasClass('Generator', 'AsyncGenerator'),
  isMapIterator: hasClass('Map Iterator'),
  isModuleNamespaceObject: (value) =>
    value?.[Symbol.toStringTag] === 'Module' && !Object.getPrototypeOf(value),
  isNativeError: hasClass('Error'),
  isSetIterator: hasClass('Set Iterator'),
  isTypedArray: (value) => ArrayBuffer.isView(value) && classOf(value) !== 'DataView',
};
for (const name of ['BigInt', 'Boolean', 'Number', 'String', 'Symbol'])
  types[`is${name}Object`] = hasClass(name);
for (const name of [
  'ArrayBuffer',
  'BigInt64Array',
  'BigUint64Array',
  'DataView',
  'Date',
  'Float16Array',
  'Float32Array',
  'Float64Array',
  'Int8Array',
  'Int16Array',
  'Int32Array',
  'Map',
  'Promise',
  'Proxy',
  'RegExp',
  'Set',
  'SharedArrayBuffer',
  'Uint8Array',
  'Uint8ClampedArray',
  'Uint16Array',
  'Uint32Array',
  'WeakMap',
  'WeakSet',
]) {
  types[`is${name}`] = hasClass(name);
}

module.exports = guard(types, 'util.types');
