// How primitives and property names are written.
'use strict';

const { formatNumeric } = require('std/numeric');
const profile = require('std/profile');

/** @typedef {import('../inspect').Printer} Printer */

/** @type {Record<string, string>} */
const SHORT_ESCAPES = {
  '\b': '\\b',
  '\t': '\\t',
  '\n': '\\n',
  '\f': '\\f',
  '\r': '\\r',
  '\\': '\\\\',
};
// With the u flag, only surrogates that lack their other half match.
const NEEDS_ESCAPE = /[\p{Cc}\\\ud800-\udfff]/gu;

/** @param {string} character */
function escapeCharacter(character) {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  if (character in SHORT_ESCAPES) return SHORT_ESCAPES[character];
  if (code < 0x100 && profile.hexEscapes) return `\\x${hex.toUpperCase().padStart(2, '0')}`;
  if (code >= 0x7f && !profile.hexEscapes) return character;
  return `\\u${hex.padStart(4, '0')}`;
}

/** @param {string} text */
const escape = (text) => text.replace(NEEDS_ESCAPE, escapeCharacter);

/** @param {string} text */
function quote(text) {
  const escaped = escape(text);
  if (profile.picksQuotes && text.includes("'")) {
    if (!text.includes('"')) return `"${escaped}"`;
    if (!text.includes('`') && !text.includes('${')) return `\`${escaped}\``;
  }
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/**
 * @param {Printer} printer
 * @param {string} whole
 */
function formatString(printer, whole) {
  const { maxStringLength, compact, breakLength } = printer.options;
  const text = whole.slice(0, maxStringLength ?? Infinity);
  const trailer =
    text.length < whole.length ? `... ${plural(whole.length - text.length, 'more character')}` : '';
  const isLong =
    compact !== true && text.length > 16 && text.length > breakLength - printer.indentation - 4;
  const pieces = isLong ? text.split(/(?<=\n)/) : [text];
  const joint = ` +\n${' '.repeat(printer.indentation + 2)}`;
  return pieces.map((piece) => printer.style(quote(piece), 'string')).join(joint) + trailer;
}

/**
 * @param {Printer} printer
 * @param {any} value
 */
function formatPrimitive(printer, value) {
  const type = value === null ? 'null' : typeof value;
  if (type === 'string') return formatString(printer, value);
  if (type !== 'number' && type !== 'bigint') return printer.style(String(value), type);
  const digits = formatNumeric(value);
  if (!printer.options.numericSeparator || digits.includes('e')) return printer.style(digits, type);
  const [whole, fraction] = digits.split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+n?$)/g, '_');
  return printer.style(
    fraction ? `${grouped}.${fraction.replace(/\d{3}\B/g, '$&_')}` : grouped,
    type,
  );
}

/**
 * @param {Printer} printer
 * @param {string | symbol} key
 * @param {boolean} enumerable
 */
function formatKey(printer, key, enumerable) {
  if (typeof key === 'symbol') {
    const name = printer.style(escape(key.toString()), 'symbol');
    return profile.bareSymbolKeys && enumerable ? name : `[${name}]`;
  }
  if (key === '__proto__') return "['__proto__']";
  if (!enumerable) return `[${escape(key)}]`;
  return /^[a-zA-Z_]\w*$/.test(key) ? key : printer.style(quote(key), 'string');
}

/** @param {string} text */
// eslint-disable-next-line no-control-regex
const stripColors = (text) => text.replace(/\x1b\[[\d;]*[A-Za-z]/g, '');

const ZERO_WIDTH = /[\p{Cc}\p{Cf}\p{Me}\p{Mn}\p{Emoji_Modifier}]/gu;
const DOUBLE_WIDTH =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/gu;

/**
 * The columns that `text` takes on a terminal.
 * @param {string} text
 */
function displayWidth(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...stripColors(text).normalize().replace(ZERO_WIDTH, '').replace(DOUBLE_WIDTH, '..')]
    .length;
}

module.exports = { displayWidth, formatKey, formatPrimitive, plural, stripColors };
