// util.format, which is also what console.log prints.
'use strict';

const { sourceOf } = require('host');
const { formatNumeric } = require('std/numeric');
const profile = require('std/profile');

/**
 * Loads the inspector only when it is needed: most scripts print strings and numbers.
 * @param {unknown} value
 * @param {object} options
 * @returns {string}
 */
const inspect = (value, options) => require('std/inspect').inspect(value, options);

/**
 * Whether the script, rather than the language, says how `value` becomes a string.
 * @param {any} value
 */
function hasCustomToString(value) {
  for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    if (!Object.hasOwn(owner, 'toString') && !Object.hasOwn(owner, Symbol.toPrimitive)) continue;
    if (owner === value || !Object.hasOwn(owner, 'constructor')) return true;
    return !sourceOf(owner.constructor).includes('[native code]');
  }
  return false;
}

/**
 * @param {any} value
 * @param {(value: any) => number} convert
 */
const formatConverted = (value, convert) =>
  typeof value === 'symbol' ? 'NaN' : formatNumeric(convert(value));

/** @type {Record<string, (value: any, options: object) => string>} */
const SPECIFIERS = {
  s(value, options) {
    if (typeof value === 'number' || typeof value === 'bigint') return formatNumeric(value);
    const isObject = typeof value === 'object' && value !== null;
    if (!isObject || !profile.inspectsForPercentS || hasCustomToString(value)) return String(value);
    return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
  },
  d: (value) => (typeof value === 'bigint' ? `${value}n` : formatConverted(value, Number)),
  i: (value) => (typeof value === 'bigint' ? `${value}n` : formatConverted(value, parseInt)),
  f: (value) => formatConverted(value, parseFloat),
  j(value) {
    try {
      return `${JSON.stringify(value)}`;
    } catch (error) {
      if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
      throw error;
    }
  },
  o: (value, options) => inspect(value, { ...options, showHidden: true, depth: 4 }),
  O: inspect,
  c: () => '',
};

/**
 * @param {unknown} value
 * @param {{colors?: boolean}} options
 */
function formatOperand(value, options) {
  if (typeof value === 'string') return value;
  if (options.colors) return inspect(value, options);
  if (typeof value === 'number') return formatNumeric(value);
  if (typeof value === 'boolean' || value === undefined || value === null) return `${value}`;
  return inspect(value, options);
}

/**
 * @param {object} options As for util.inspect.
 * @param {unknown[]} args
 */
function formatWithOptions(options, ...args) {
  if (args.length === 0) return '';
  if (typeof args[0] !== 'string' && args.length > 1 && profile.quotesAfterNonString) {
    return args.map((value) => inspect(value, options)).join(' ');
  }
  let next = 1;
  let text = formatOperand(args[0], options);
  if (args.length > 1 && typeof args[0] === 'string' && text.includes('%')) {
    text = text.replace(/%([sdifjoOc%])/g, (specifier, letter) => {
      if (letter === '%') return '%';
      if (letter === 'c' && !profile.hasPercentC) return specifier;
      return next < args.length ? SPECIFIERS[letter](args[next++], options) : specifier;
    });
  }
  for (; next < args.length; next++) text += ` ${formatOperand(args[next], options)}`;
  return text;
}

/** @param {unknown[]} args */
function format(...args) {
  return formatWithOptions({}, ...args);
}

module.exports = { format, formatWithOptions };
