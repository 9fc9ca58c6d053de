// structuredClone, which is also how a message crosses a MessageChannel.
'use strict';

const { doubtFields, ownerOf, unverified } = require('members/doubt');
const { className } = require('std/class_name');
const { DOMException } = require('std/dom_exception');
const { codes, defineHidden } = require('std/errors');

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** @param {string} shown */
const notCloneable = (shown) => new DOMException(`${shown} could not be cloned.`, 'DataCloneError');

class Cloner {
  /** @type {Map<object, object>} */
  #copies = new Map();

  /**
   * @param {any} value
   * @returns {any}
   */
  clone(value) {
    if (typeof value === 'symbol' || typeof value === 'function') throw notCloneable(String(value));
    if (typeof value !== 'object' || value === null) return value;
    if (this.#copies.has(value)) return this.#copies.get(value);
    doubtFields(value, 'clones');
    const kind = className(value);
    if (kind === 'Error' && 'cause' in value) unverified('clones an error with a cause');
    // Node copies the whole pool of which a small Buffer is a part.
    if (ownerOf(value) === 'Buffer#') unverified('clones a Buffer');
    const copy = this.#emptyCopy(value, kind);
    // Recorded before it is filled, so that a cycle finds it.
    this.#copies.set(value, copy);
    this.#fill(copy, value, kind);
    return copy;
  }

  /**
   * @param {any} value
   * @param {string} kind
   * @returns {object}
   */
  #emptyCopy(value, kind) {
    if (ArrayBuffer.isView(value)) {
      const length = kind === 'DataView' ? value.byteLength : Reflect.get(value, 'length');
      return new (Reflect.get(globalThis, kind))(
        this.clone(value.buffer),
        value.byteOffset,
        length,
      );
    }
    switch (kind) {
      case 'Object':
        return {};
      case 'Array':
        return new Array(value.length);
      case 'Map':
        return new Map();
      case 'Set':
        return new Set();
      case 'Date':
        return new Date(value.getTime());
      case 'RegExp':
        return new RegExp(value.source, value.flags);
      case 'ArrayBuffer':
        return value.slice(0);
      case 'SharedArrayBuffer':
        return value;
      case 'Error':
        if (value instanceof DOMException) return new DOMException(value.message, value.name);
        return new (ERROR_TYPES.find((type) => type.name === value.name) ?? Error)(
          Object.hasOwn(value, 'message') ? value.message : undefined,
        );
      case 'BigInt':
      case 'Boolean':
      case 'Number':
      case 'String':
        return Object(value.valueOf());
      default:
        unverified(`clones this kind of ${kind}`);
        throw notCloneable(`#<${kind === 'Proxy' ? 'Object' : kind}>`);
    }
  }

  /**
   * @param {any} copy
   * @param {any} value
   * @param {string} kind
   */
  #fill(copy, value, kind) {
    if (kind === 'Map') {
      for (const [key, item] of [...value]) copy.set(this.clone(key), this.clone(item));
    } else if (kind === 'Set') {
      for (const item of [...value]) copy.add(this.clone(item));
    } else if (kind === 'Error') {
      defineHidden(copy, 'stack', value.stack);
      require('watched_properties').watchStack(copy);
      if (Object.hasOwn(value, 'cause')) defineHidden(copy, 'cause', this.clone(value.cause));
    } else if (kind === 'Object' || kind === 'Array') {
      for (const [key, item] of Object.entries(value)) {
        Object.defineProperty(copy, key, {
          value: this.clone(item),
          enumerable: true,
          writable: true,
          configurable: true,
        });
      }
    }
  }
}

/**
 * @param {unknown} value
 * @param {{transfer?: Iterable<unknown>} | null} [options]
 */
function structuredClone(value, options) {
  if (arguments.length === 0) throw codes.ERR_MISSING_ARGS('value');
  const transferred = [...(options?.transfer ?? [])];
  if (!transferred.every((item) => item instanceof ArrayBuffer)) {
    throw new DOMException('Found invalid object in transferList', 'DataCloneError');
  }
  const copy = new Cloner().clone(value);
  for (const buffer of transferred) buffer.transfer();
  return copy;
}

module.exports = { structuredClone };
