// The `buffer` module: Buffer, atob and btoa.
'use strict';

const { calledByLibrary } = require('binding');
const { unverified } = require('members/doubt');
const { guardClass } = require('members/guard');
const { defineUnmodelled } = require('properties');
const {
  base64,
  codecFor,
  countUnfinishedUtf8,
  isEncoding,
  latin1,
  utf8,
} = require('std/buffer/encodings');
const { codes } = require('std/errors');
const { validateNumber } = require('std/validators');

const { subarray } = Uint8Array.prototype;

/** The class of every Buffer. `Buffer` itself is a function, which old code calls without `new`. */
class Bytes extends Uint8Array {}

/**
 * @param {any} value
 * @param {any} [encodingOrOffset]
 * @param {number} [length]
 */
function Buffer(value, encodingOrOffset, length) {
  require('host').noteGap('the script calls Buffer(), for which Node may emit a warning');
  return typeof value === 'number' ? alloc(value) : from(value, encodingOrOffset, length);
}
Buffer.prototype = Bytes.prototype;
Bytes.prototype.constructor = Buffer;
Object.defineProperty(Buffer, Symbol.species, { value: Bytes });

/**
 * @param {any} value
 * @param {any} [encodingOrOffset]
 * @param {number} [length]
 * @returns {Bytes}
 */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') return new Bytes(codecFor(encodingOrOffset).encode(value));
  if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) {
    return new Bytes(/** @type {ArrayBuffer} */ (value), encodingOrOffset, length);
  }
  if (value instanceof String) return from(value.valueOf(), encodingOrOffset);
  if (typeof value === 'object' && value?.length !== undefined) return new Bytes(value);
  if (value?.type === 'Buffer' && Array.isArray(value.data)) return new Bytes(value.data);
  const accepted = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'an Array-like Object'];
  throw codes.ERR_INVALID_ARG_TYPE('first argument', accepted, value);
}

/**
 * @param {number} size
 * @param {any} [filling]
 * @param {string} [encoding]
 */
function alloc(size, filling, encoding) {
  validateNumber(size, 'size', 0);
  return filling === undefined
    ? new Bytes(size)
    : methods.fill.call(new Bytes(size), filling, encoding);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateBytes(value, name) {
  if (!(value instanceof Uint8Array))
    throw codes.ERR_INVALID_ARG_TYPE(name, ['Buffer', 'Uint8Array'], value);
}

/**
 * @param {Uint8Array[]} list
 * @param {number} [length]
 */
function concat(list, length) {
  if (!Array.isArray(list)) throw codes.ERR_INVALID_ARG_TYPE('list', 'Array', list);
  list.forEach((part, index) => validateBytes(part, `list[${index}]`));
  if (list.length === 0) return new Bytes(0);
  const whole = new Bytes(length ?? list.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of list) offset += methods.copy.call(part, whole, offset);
  return whole;
}

/**
 * @param {Uint8Array} a
 * @param {Uint8Array} b
 */
function compare(a, b) {
  validateBytes(a, 'buf1');
  validateBytes(b, 'buf2');
  const index = a.findIndex((byte, at) => byte !== b[at]);
  return Math.sign(index < 0 || index >= b.length ? a.length - b.length : a[index] - b[index]);
}

/**
 * Node lets an encoding follow any number of the optional positions.
 * @param {any[]} args
 * @returns {[encoding: string | undefined, ...positions: (number | undefined)[]]}
 */
const splitEncoding = (args) => [
  args.find((arg) => typeof arg === 'string'),
  ...args.filter((arg) => typeof arg !== 'string'),
];

/**
 * @param {any} value A string, bytes or one byte.
 * @param {string} [encoding]
 */
const patternOf = (value, encoding) =>
  typeof value === 'string' || value instanceof Uint8Array
    ? from(value, encoding)
    : new Bytes([value]);

/**
 * @param {'indexOf' | 'lastIndexOf'} method
 * @returns {(this: Uint8Array, value: unknown, ...rest: unknown[]) => number}
 */
const searching = (method) =>
  function (value, ...rest) {
    const [encoding, offset] = splitEncoding(rest);
    const start = offset !== undefined && offset < 0 ? offset + this.length : offset;
    return latin1.decode(this)[method](latin1.decode(patternOf(value, encoding)), start);
  };

/** @type {Record<string | symbol, (this: Uint8Array, ...args: any[]) => any>} */
const methods = {
  /**
   * @this {Uint8Array}
   * @param {string} [encoding]
   */
  toString(encoding, start = 0, end = Infinity) {
    return codecFor(encoding).decode(subarray.call(this, Math.max(start, 0), Math.max(end, 0)));
  },
  toJSON() {
    return { type: 'Buffer', data: [...this] };
  },
  slice(start, end) {
    return subarray.call(this, start, end);
  },
  subarray(start, end) {
    return subarray.call(this, start, end);
  },
  equals(other) {
    return compare(this, other) === 0;
  },
  compare(other, otherStart, otherEnd, start, end) {
    validateBytes(other, 'target');
    return compare(subarray.call(this, start, end), subarray.call(other, otherStart, otherEnd));
  },
  copy(target, targetStart = 0, start = 0, end = Infinity) {
    const part = subarray.call(
      subarray.call(this, start, end),
      0,
      Math.max(target.length - targetStart, 0),
    );
    if (part.length > 0) target.set(part, targetStart);
    return part.length;
  },
  write(text, ...rest) {
    const [encoding, offset = 0, length = Infinity] = splitEncoding(rest);
    const codec = codecFor(encoding);
    const fitting = codec.encode(text).subarray(0, Math.min(length, this.length - offset));
    const end = fitting.length - (codec === utf8 ? countUnfinishedUtf8(fitting) : 0);
    return methods.copy.call(fitting, this, offset, 0, end);
  },
  fill(value, ...rest) {
    const [encoding, start, end] = splitEncoding(rest);
    const pattern = patternOf(value, encoding);
    subarray.call(this, start, end).forEach((_, index, part) => {
      part[index] = pattern[index % pattern.length];
    });
    return this;
  },
  indexOf: searching('indexOf'),
  lastIndexOf: searching('lastIndexOf'),
  includes(...args) {
    return methods.indexOf.apply(this, args) >= 0;
  },
  [Symbol.for('nodejs.util.inspect.custom')]() {
    if (Object.keys(this).length > this.length)
      require('members/doubt').doubtText('the script prints a Buffer with fields of its own');
    return `<Buffer ${require('std/inspect/entries').formatBytes(this, 50)}>`;
  },
};
Object.assign(Bytes.prototype, methods, require('std/buffer/numbers'));
defineUnmodelled(
  Bytes.prototype,
  'Buffer.prototype.',
  `readIntBE readIntLE readUIntBE readUIntLE swap16 swap32 swap64 writeIntBE writeIntLE writeUIntBE
   writeUIntLE`,
);

Object.assign(Buffer, {
  alloc,
  // Packages look this up as they load, so only a call is a gap.
  allocUnsafe(/** @type {number} */ size) {
    require('members/doubt').unverified('calls Buffer.allocUnsafe');
    return alloc(size);
  },
  allocUnsafeSlow: (/** @type {number} */ size) => alloc(size),
  byteLength: (/** @type {any} */ value, /** @type {string} */ encoding) =>
    value?.byteLength ?? from(value, encoding).length,
  compare,
  concat,
  from,
  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
  isEncoding,
  of: (/** @type {number[]} */ ...bytes) => new Bytes(bytes),
});

guardClass(Buffer);

// In Node, small buffers are parts of one large ArrayBuffer.
for (const name of ['buffer', 'byteOffset']) {
  Object.defineProperty(Bytes.prototype, name, {
    get() {
      if (!calledByLibrary()) unverified(`reads Buffer#${name}`);
      return Reflect.get(Uint8Array.prototype, name, this);
    },
  });
}

/** @param {string} message */
const invalidCharacter = (message) =>
  new (require('std/dom_exception').DOMException)(message, 'InvalidCharacterError');

/** @param {unknown} text */
function btoa(text) {
  if (/[\u0100-\uffff]/.test(`${text}`)) throw invalidCharacter('Invalid character');
  return base64.decode(latin1.encode(`${text}`));
}

/** @param {unknown} text */
function atob(text) {
  const compact = `${text}`.replace(/[\t\n\f\r ]/g, '');
  const digits = compact.length % 4 === 0 ? compact.replace(/==?$/, '') : compact;
  if (/[^A-Za-z0-9+/]/.test(digits)) throw invalidCharacter('Invalid character');
  if (digits.length % 4 === 1)
    throw invalidCharacter('The string to be decoded is not correctly encoded.');
  return latin1.decode(base64.encode(digits));
}

module.exports = { Buffer, atob, btoa };
