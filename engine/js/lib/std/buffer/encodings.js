// Node's string encodings, each a pair of functions between text and bytes.
'use strict';

const { codes } = require('std/errors');

/** @typedef {{encode(text: string): Uint8Array, decode(bytes: Uint8Array): string}} Codec */

/** @param {Uint8Array | Uint16Array} units */
function fromCharCodes(units) {
  let text = '';
  // In pieces, since a call takes a limited number of arguments.
  for (let start = 0; start < units.length; start += 8192)
    text += String.fromCharCode(...units.subarray(start, start + 8192));
  return text;
}

/** @type {Codec} */
const latin1 = {
  encode: (text) => new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)),
  decode: fromCharCodes,
};

// The language's only UTF-8 codec is the one in its URI functions. They throw on ill-formed bytes,
// so the decoder hands them the well-formed runs (group 1) and replaces each broken sequence.
const TAIL = '[\\x80-\\xbf]';
const START_OF_THREE = `(?:\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef]${TAIL})`;
const START_OF_FOUR = `(?:\\xf0[\\x90-\\xbf]|\\xf4[\\x80-\\x8f]|[\\xf1-\\xf3]${TAIL})`;
const WELL_FORMED = `[\\xc2-\\xdf]${TAIL}|${START_OF_THREE}${TAIL}|${START_OF_FOUR}${TAIL}{2}`;
const UNFINISHED = `${START_OF_FOUR}${TAIL}?|${START_OF_THREE}|[\\xc2-\\xf4]`;
const SEQUENCE = new RegExp(`((?:${WELL_FORMED})+)|${UNFINISHED}|[\\x80-\\xff]`, 'g');
const UNFINISHED_END = new RegExp(`(?:${UNFINISHED})$`);

/** @type {Codec} */
const utf8 = {
  encode: (text) => latin1.encode(unescape(encodeURIComponent(text.toWellFormed()))),
  decode: (bytes) =>
    fromCharCodes(bytes).replace(SEQUENCE, (_, run) =>
      run ? decodeURIComponent(escape(run)) : '\ufffd',
    ),
};

/**
 * How many of the last bytes begin a UTF-8 character without finishing it.
 * @param {Uint8Array} bytes
 */
const countUnfinishedUtf8 = (bytes) =>
  UNFINISHED_END.exec(fromCharCodes(bytes.subarray(-3)))?.[0].length ?? 0;

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/**
 * Regroups a stream of bits from one width to another. Bits that are left over are dropped.
 * @param {Iterable<number>} values
 * @param {number} from
 * @param {number} to
 */
function regroup(values, from, to) {
  const groups = [];
  let bits = 0;
  let count = 0;
  for (const value of values) {
    bits = (bits << from) | value;
    for (count += from; count >= to; count -= to)
      groups.push((bits >> (count - to)) & ((1 << to) - 1));
  }
  return groups;
}

/** @type {Codec} */
const base64 = {
  encode(text) {
    const digits = text
      .split('=')[0]
      .replaceAll('-', '+')
      .replaceAll('_', '/')
      .replace(/[^A-Za-z0-9+/]/g, '');
    return new Uint8Array(
      regroup(
        Array.from(digits, (digit) => DIGITS.indexOf(digit)),
        6,
        8,
      ),
    );
  },
  decode(bytes) {
    const digits = regroup([...bytes, 0], 8, 6).slice(0, Math.ceil((bytes.length * 4) / 3));
    return digits
      .map((digit) => DIGITS[digit])
      .join('')
      .padEnd(Math.ceil(bytes.length / 3) * 4, '=');
  },
};

/** @type {Codec} */
const utf16le = {
  encode: (text) =>
    new Uint8Array(new Uint16Array(text.length).map((_, index) => text.charCodeAt(index)).buffer),
  decode: (bytes) =>
    fromCharCodes(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
};

/** @type {Map<string, Codec>} */
const CODECS = new Map(
  Object.entries({
    ascii: {
      encode: latin1.encode,
      decode: (bytes) => fromCharCodes(new Uint8Array(bytes).map((byte) => byte & 0x7f)),
    },
    base64,
    base64url: {
      encode: base64.encode,
      decode: (bytes) =>
        base64.decode(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
    },
    binary: latin1,
    hex: {
      encode: (text) =>
        Uint8Array.from(text.match(/[\da-f]{2}/giy) ?? [], (pair) => parseInt(pair, 16)),
      decode: (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''),
    },
    latin1,
    ucs2: utf16le,
    'ucs-2': utf16le,
    utf16le,
    'utf-16le': utf16le,
    utf8,
    'utf-8': utf8,
  }),
);

/** @param {unknown} name */
const isEncoding = (name) => typeof name === 'string' && CODECS.has(name.toLowerCase());

/** @param {unknown} [name] UTF-8 if there is none. */
function codecFor(name) {
  const codec = CODECS.get(String(name || 'utf8').toLowerCase());
  if (!codec) throw codes.ERR_UNKNOWN_ENCODING(name);
  return codec;
}

module.exports = { base64, codecFor, countUnfinishedUtf8, isEncoding, latin1, utf8 };
