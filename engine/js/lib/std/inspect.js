// util.inspect: walks a value, and leaves looks to inspect/shapes and line breaks to inspect/layout.
'use strict';

const { classId } = require('host');
const {
  doubtFields,
  isOwnFunction,
  markResult,
  unverified,
  whilePrinting,
} = require('members/doubt');
const { guardedFormOf } = require('members/guard');
const { layOut } = require('std/inspect/layout');
const { Identity, shapeOf } = require('std/inspect/shapes');
const { displayWidth, formatKey, formatPrimitive } = require('std/inspect/text');
const profile = require('std/profile');

const PROXY = classId(new Proxy({}, {}));
const custom = Symbol.for('nodejs.util.inspect.custom');
/** For our imitations of classes that have no such method in Node. */
const ownCustom = Symbol.for('tickwise.inspect');

const defaultOptions = {
  showHidden: false,
  depth: /** @type {number | null} */ (2),
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: /** @type {number | null} */ (100),
  maxStringLength: /** @type {number | null} */ (10000),
  breakLength: profile.hangingBraces ? 60 : 80,
  compact: /** @type {number | boolean} */ (profile.hangingBraces || 3),
  sorted: /** @type {boolean | ((a: string, b: string) => number)} */ (false),
  getters: false,
  numericSeparator: false,
};

/** @type {Record<string, [number, number]>} The terminal codes that turn each style on and off. */
const STYLES = {
  bigint: [33, 39],
  boolean: [33, 39],
  date: [35, 39],
  null: [1, 22],
  number: [33, 39],
  regexp: [31, 39],
  special: [36, 39],
  string: [32, 39],
  symbol: [32, 39],
  undefined: [90, 39],
};

/** @type {(prototype: object) => string} */
const describePrototype = (prototype) => inspect(prototype, { depth: -1, customInspect: false });

/** The state of one call to `inspect`. */
class Printer {
  indentation = 0;
  /** @type {object[]} The objects that are open, outermost first. */
  #path = [];
  /** @type {Map<object, number>} The number of each object that a cycle leads back to. */
  #cycleTargets = new Map();
  #lastOpenedLevel = 0;

  /** @param {typeof defaultOptions} options */
  constructor(options) {
    this.options = options;
  }

  withoutColors() {
    return new Printer({ ...this.options, colors: false });
  }

  /**
   * @param {string} text
   * @param {string} [style]
   */
  style(text, style = '') {
    const codes = this.options.colors && STYLES[style];
    return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
  }

  /**
   * @param {any} value
   * @returns {string}
   */
  format(value) {
    if (Object(value) !== value) return formatPrimitive(this, value);
    doubtFields(value, 'prints');
    // Node looks at the target, and runs no trap.
    if (classId(value) === PROXY) unverified('prints a Proxy');
    const hook = this.options.customInspect ? (value[custom] ?? value[ownCustom]) : undefined;
    if (typeof hook === 'function' && hook !== inspect && value.constructor?.prototype !== value) {
      if (!profile.printsTags && !ArrayBuffer.isView(value))
        unverified('prints an object that has a look of its own');
      const depth = this.options.depth === null ? null : this.options.depth - this.#path.length;
      const stylize = markResult(this.style.bind(this), 'util.inspect');
      const options = markResult({ ...this.options, depth, stylize }, 'util.inspect');
      // A script's hook can do more with a text than return it.
      const result = isOwnFunction(hook)
        ? hook.call(value, depth, options, inspect)
        : whilePrinting(true, () => hook.call(value, depth, options, guardedFormOf(inspect)));
      if (result !== value) {
        if (typeof result === 'object') return this.format(result);
        return String(result).replaceAll('\n', `\n${' '.repeat(this.indentation)}`);
      }
    }
    if (!this.#path.includes(value)) return this.#formatObject(value);
    if (!profile.numbersCycles) return this.style('[Circular]', 'special');
    if (!this.#cycleTargets.has(value)) this.#cycleTargets.set(value, this.#cycleTargets.size + 1);
    return this.style(`[Circular *${this.#cycleTargets.get(value)}]`, 'special');
  }

  /**
   * Formats a value that stands inside another.
   * @param {unknown} value
   */
  nested(value, step = 2) {
    this.indentation += step;
    const text = this.format(value);
    this.indentation -= step;
    return text;
  }

  /**
   * @param {any} owner
   * @param {string | symbol} key
   * @param {number} step
   */
  propertyValue(owner, key, step) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(owner, key) ?? {
      value: owner[key],
    };
    if (!get && !set) return this.nested(value, step);
    const label = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');
    if (!get || !this.options.getters) return this.style(`[${label}]`, 'special');
    const got = get.call(owner);
    return typeof got === 'object' && got !== null
      ? `[${label}] ${this.nested(got)}`
      : `[${label}: ${this.nested(got)}]`;
  }

  /**
   * @param {object} owner
   * @param {string | symbol} key
   * @param {boolean} inList
   */
  #formatProperty(owner, key, inList) {
    const name = formatKey(this, key, Object.prototype.propertyIsEnumerable.call(owner, key));
    if (this.options.compact !== true || inList)
      return `${name}: ${this.propertyValue(owner, key, 2)}`;
    const text = this.propertyValue(owner, key, 3);
    const newline = `\n${' '.repeat(this.indentation + 3)}`;
    if (profile.breaksBeforeMultilineValues)
      return `${name}: ${text.includes('\n') ? newline : ''}${text}`;
    return `${name}:${displayWidth(text) > this.options.breakLength ? newline : ' '}${text}`;
  }

  /** @param {object} value */
  #formatObject(value) {
    const identity = new Identity(value, describePrototype);
    const shape = shapeOf(this, value, identity);
    if (!shape.contents && shape.keys.length === 0) {
      return shape.label ? this.style(shape.label, shape.style) : shape.open + shape.close;
    }
    const level = this.#path.length;
    if (level > (this.options.depth ?? Infinity)) {
      const kind = Array.isArray(value) ? 'Array' : 'Object';
      const name = profile.printsTags ? identity.prefix(kind).trimEnd() : kind;
      return this.style(name.startsWith('[') ? name : `[${name}]`, 'special');
    }

    this.#path.push(value);
    this.#lastOpenedLevel = level;
    const contents = shape.contents?.(this, value) ?? [];
    const properties = shape.keys.map((key) =>
      this.#formatProperty(value, key, Boolean(shape.list)),
    );
    this.#path.pop();

    const { sorted } = this.options;
    const sort = (/** @type {string[]} */ entries) =>
      sorted ? entries.sort(sorted === true ? undefined : sorted) : entries;
    const entries = shape.list
      ? contents.concat(sort(properties))
      : sort(contents.concat(properties));
    if (this.#cycleTargets.has(value)) {
      const reference = this.style(`<ref *${this.#cycleTargets.get(value)}>`, 'special');
      if (this.options.compact === true) shape.open = `${reference} ${shape.open}`;
      else shape.label = shape.label ? `${reference} ${shape.label}` : reference;
    }
    return layOut(this, shape, entries, this.#lastOpenedLevel - level);
  }
}

/**
 * @param {unknown} value
 * @param {any} [options] An object, or `showHidden` followed by the other two.
 * @param {number | null} [depth]
 * @param {boolean} [colors]
 */
function inspect(
  value,
  options,
  depth = inspect.defaultOptions.depth,
  colors = inspect.defaultOptions.colors,
) {
  const given = typeof options === 'boolean' ? { showHidden: options } : options;
  return new Printer({
    ...defaultOptions,
    ...inspect.defaultOptions,
    depth,
    colors,
    ...given,
  }).format(value);
}
inspect.custom = custom;
inspect.defaultOptions = { ...defaultOptions };

module.exports = { Printer, inspect };
