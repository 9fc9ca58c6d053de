// Structural comparison, for `assert` and util.isDeepStrictEqual.
'use strict';

const { doubtFields, unverified } = require('members/doubt');
const { className } = require('std/class_name');

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {ArrayBufferLike | ArrayBufferView} source */
const bytesOf = (source) =>
  ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);

/** @type {Record<string, ((value: any) => boolean) | undefined>} Besides objects and arrays. */
const STRICTLY_VERIFIED = {
  Date: (date) => !Number.isNaN(date.getTime()),
  Error: (error) => !('cause' in error || 'errors' in error),
  Map: () => true,
  RegExp: (pattern) => pattern.lastIndex === 0,
  Set: () => true,
  Uint8Array: () => true,
};

/**
 * Node versions differ in how they compare all else, such as invalid dates and an error's cause.
 * @param {any} value
 * @param {boolean} strict
 */
function doubtKind(value, strict) {
  doubtFields(value, 'compares');
  const kind = className(value);
  if (kind === 'Object' ? !(value instanceof Error) : kind === 'Array') return;
  if (!strict || !STRICTLY_VERIFIED[kind]?.(value))
    unverified(`compares this kind of ${kind} deeply`);
}

class Comparison {
  /** @type {[object, object][]} The pairs being compared. Meeting one again closes a cycle. */
  #open = [];
  #strict;

  /** @param {boolean} strict Whether types, prototypes and symbol keys count. */
  constructor(strict) {
    this.#strict = strict;
  }

  /**
   * @param {any} a
   * @param {any} b
   * @returns {boolean}
   */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    if (isObject(a) !== isObject(b)) return false;
    // eslint-disable-next-line eqeqeq
    if (!isObject(a)) return !this.#strict && a == b;
    doubtKind(a, this.#strict);
    doubtKind(b, this.#strict);
    if (this.#strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (Object.prototype.toString.call(a) !== Object.prototype.toString.call(b)) return false;
    if (this.#open.some(([left, right]) => left === a || right === b))
      unverified('compares values with cycles');
    if (this.#open.some(([left, right]) => left === a && right === b)) return true;
    this.#open.push([a, b]);
    const result = this.#equalInternals(a, b) && this.#equalProperties(a, b);
    this.#open.pop();
    return result;
  }

  /**
   * Compares the state that is not in enumerable properties.
   * @param {any} a
   * @param {any} b
   */
  #equalInternals(a, b) {
    if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length;
    const kind = className(a);
    if (a instanceof Error)
      return ['name', 'message', 'cause', 'errors'].every((key) =>
        this.equal(Reflect.get(a, key), b[key]),
      );
    // A proxy has the class of no built-in, and compares as its target does.
    if (kind !== className(b)) return [kind, className(b)].includes('Proxy');
    switch (kind) {
      case 'Map':
      case 'Set':
        return a.size === b.size && this.#equalUnordered([...a], [...b]);
      case 'RegExp':
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case 'ArrayBuffer':
      case 'DataView':
      case 'SharedArrayBuffer':
        return this.equal(bytesOf(a), bytesOf(b));
      case 'BigInt':
      case 'Boolean':
      case 'Date':
      case 'Number':
      case 'String':
      case 'Symbol':
        return Object.is(a.valueOf(), b.valueOf());
      default:
        return !['Promise', 'WeakMap', 'WeakSet'].includes(kind);
    }
  }

  /**
   * @param {unknown[]} items
   * @param {unknown[]} others As many.
   */
  #equalUnordered(items, others) {
    return items.every((item) => {
      const index = others.findIndex((other) => this.equal(item, other));
      return index >= 0 && others.splice(index, 1).length === 1;
    });
  }

  /**
   * @param {any} a
   * @param {any} b
   */
  #equalProperties(a, b) {
    const has = (/** @type {object} */ owner, /** @type {PropertyKey} */ key) =>
      Object.prototype.propertyIsEnumerable.call(owner, key);
    const keysOf = (/** @type {object} */ owner) =>
      this.#strict ? Reflect.ownKeys(owner).filter((key) => has(owner, key)) : Object.keys(owner);
    const keys = keysOf(a);
    return (
      keys.length === keysOf(b).length &&
      keys.every((key) => has(b, key) && this.equal(a[key], b[key]))
    );
  }
}

/** @type {(a: unknown, b: unknown) => boolean} */
const isDeepEqual = (a, b) => new Comparison(false).equal(a, b);

/** @type {(a: unknown, b: unknown) => boolean} */
const isDeepStrictEqual = (a, b) => new Comparison(true).equal(a, b);

module.exports = { isDeepEqual, isDeepStrictEqual };
