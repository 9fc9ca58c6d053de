// What each kind of object looks like: its name, its braces and which entries it has.
'use strict';

const { sourceOf } = require('host');
const { doubtText } = require('members/doubt');
const { COPY_ALARM } = require('members/guard');
const { className } = require('std/class_name');
const entries = require('std/inspect/entries');
const { formatPrimitive } = require('std/inspect/text');
const profile = require('std/profile');

/** @typedef {import('../inspect').Printer} Printer */
/**
 * @typedef {object} Shape
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} keys The properties to print.
 * @property {string} [label] Stands before the braces, and alone if they would be empty.
 * @property {string} [style] Of a label that stands alone.
 * @property {(printer: Printer, value: any) => string[]} [contents] Absent if there are none.
 * @property {ArrayLike<unknown>} [list] Set if the entries may go in columns.
 */

/** What an object's prototype chain and tag call it. */
class Identity {
  /**
   * @param {any} value
   * @param {(prototype: object) => string} describe For a prototype that has no constructor.
   */
  constructor(value, describe) {
    /** The nearest named constructor, or null. */
    this.name = constructorNameOf(value, describe);
    const tag = value[Symbol.toStringTag];
    const isListed = Object.prototype.propertyIsEnumerable.call(value, Symbol.toStringTag);
    this.tag =
      typeof tag === 'string' && tag !== this.name && !isListed && profile.printsTags ? tag : '';
  }

  /**
   * Such as `Foo(2) [Map] `.
   * @param {string} kind The name to use without a constructor.
   * @param {string} [size]
   */
  prefix(kind, size = '') {
    if (this.name === null && !profile.printsTags) return '';
    const name = this.name === null ? `[${kind}${size}: null prototype]` : this.name + size;
    return this.tag && (this.name !== null || this.tag !== kind)
      ? `${name} [${this.tag}] `
      : `${name} `;
  }
}

/**
 * @param {object} value
 * @param {(prototype: object) => string} describe
 * @returns {string | null}
 */
function constructorNameOf(value, describe) {
  for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const constructor = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
    if (typeof constructor !== 'function' || !constructor.name) continue;
    if (Object.prototype.isPrototypeOf.call(constructor.prototype ?? {}, value))
      return String(constructor.name);
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return null;
  return `Object <${describe(prototype)}>`;
}

/**
 * @param {any} value
 * @param {Identity} identity
 */
function functionLabel(value, { name: constructorName }) {
  const name = typeof value.name === 'string' ? value.name : '';
  if (profile.printsClasses && /^class\b(?!\s*\()/.test(sourceOf(value))) {
    const parent = Object.getPrototypeOf(value)?.name;
    return `[class ${(Object.hasOwn(value, 'name') && name) || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  const kind = /^(Async)?(Generator)?Function$/.exec(value[Symbol.toStringTag])?.[0] ?? 'Function';
  const anonymous = profile.namesAnonymousFunctions ? ' (anonymous)' : '';
  const label = `[${kind}${constructorName === null ? ' (null prototype)' : ''}${name ? `: ${name}` : anonymous}]`;
  return constructorName === null || constructorName === kind
    ? label
    : `${label} ${constructorName}`;
}

/**
 * @param {Printer} printer
 * @param {any} error
 * @param {Identity} identity
 * @param {Shape} shape
 */
function shapeError(printer, error, identity, shape) {
  const heading = Error.prototype.toString.call(error);
  let text = error.stack ? String(error.stack).trimEnd() : heading;
  // QuickJS's stacks have frames only.
  if (text.startsWith('    at ')) text = `${heading}\n${text}`;
  // A subclass that sets no name of its own is still shown under its class.
  const { name } = identity;
  if (
    name?.endsWith('Error') &&
    text.startsWith(error.name) &&
    !String(error.name).includes(name)
  ) {
    text = text.replace(error.name, name.includes(error.name) ? name : `${name} [${error.name}]`);
  }
  if (text.includes('\n    at ')) doubtText("a printed stack trace has QuickJS's frames, not V8's");
  else text = `[${text}]`;

  const isRepeated = (/** @type {string | symbol} */ key) =>
    key === 'stack' || ((key === 'name' || key === 'message') && text.includes(error[key]));
  if (!printer.options.showHidden) shape.keys = shape.keys.filter((key) => !isRepeated(key));
  if ('cause' in error && !shape.keys.includes('cause')) shape.keys.push('cause');
  if (Array.isArray(error.errors) && !shape.keys.includes('errors')) shape.keys.push('errors');
  return { ...shape, label: text.replaceAll('\n', `\n${' '.repeat(printer.indentation)}`) };
}

/**
 * @param {Identity} identity
 * @param {string} kind
 */
function noteKnownDifferences({ name }, kind) {
  const isRare =
    !/^(Object|Array|Map|Set|Date|RegExp|Promise|Error)$/.test(kind) || name?.includes('<');
  if (isRare && profile.hangingBraces) doubtText(`a printed ${kind} looks as in later versions`);
}

/**
 * @param {any} list An array, a typed array or `arguments`.
 * @param {string} prefix
 * @param {Shape} shape
 * @returns {Shape}
 */
function shapeList(list, prefix, shape) {
  const contents = ArrayBuffer.isView(list) ? entries.listEntries : entries.arrayEntries;
  const keys = shape.keys.filter((key) => !entries.isIndex(key));
  return {
    open: `${prefix}[`,
    close: ']',
    keys,
    list,
    contents: Reflect.get(list, 'length') > 0 ? contents : undefined,
  };
}

/**
 * @param {Printer} printer
 * @param {any} value
 * @param {Identity} identity
 * @returns {Shape}
 */
function shapeOf(printer, value, identity) {
  const keys = Reflect.ownKeys(value).filter(
    (key) =>
      key !== COPY_ALARM &&
      (printer.options.showHidden || Object.prototype.propertyIsEnumerable.call(value, key)),
  );
  /** @type {Shape} */
  const shape = { open: '{', close: '}', keys };
  const kind = className(value);
  noteKnownDifferences(identity, kind);
  const isPlain = (/** @type {string} */ name) => identity.name === name && !identity.tag;
  const subclassPrefix = isPlain(kind) ? '' : identity.prefix(kind);
  /** @type {(contents: Shape['contents'], size?: string) => Shape} */
  const container = (contents, size) => ({
    ...shape,
    open: `${identity.prefix(kind, size)}{`,
    contents,
  });

  if (typeof value === 'function')
    return { ...shape, label: functionLabel(value, identity), style: 'special' };
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && kind !== 'DataView')) {
    const size = profile.printsListLength ? `(${Reflect.get(value, 'length')})` : '';
    return shapeList(value, isPlain('Array') ? '' : identity.prefix(kind, size), shape);
  }
  switch (kind) {
    case 'Map':
    case 'Set': {
      const size = Reflect.get(globalThis[kind].prototype, 'size', value);
      const contents = kind === 'Map' ? entries.mapEntries : entries.setEntries;
      return container(
        size > 0 ? contents : undefined,
        profile.printsCollectionSize ? `(${size})` : '',
      );
    }
    case 'Promise':
      return container(entries.promiseEntries);
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
      return container(entries.arrayBufferEntries);
    case 'DataView':
      return container(entries.dataViewEntries);
    case 'WeakMap':
    case 'WeakSet':
      return container(() => [printer.style('<items unknown>', 'special')]);
    case 'WeakRef':
      return container(() => [printer.nested(value.deref())]);
    case 'Map Iterator':
    case 'Set Iterator':
      doubtText('the entries of a printed Map or Set iterator are left out');
      return { ...shape, open: `[${kind}] {` };
    case 'Arguments':
      return { ...shape, open: '[Arguments] {' };
    case 'RegExp':
      return {
        ...shape,
        label: subclassPrefix + RegExp.prototype.toString.call(value),
        style: 'regexp',
      };
    case 'Date': {
      const isValid = !Number.isNaN(Date.prototype.getTime.call(value));
      const text = isValid ? Date.prototype.toISOString.call(value) : 'Invalid Date';
      return { ...shape, label: subclassPrefix + text, style: 'date' };
    }
    case 'BigInt':
    case 'Boolean':
    case 'Number':
    case 'String':
    case 'Symbol': {
      const text = formatPrimitive(
        printer.withoutColors(),
        Reflect.apply(globalThis[kind].prototype.valueOf, value, []),
      );
      const label = `[${kind}${identity.name === kind ? '' : ` (${identity.name})`}: ${text}]`;
      return {
        ...shape,
        keys: keys.filter((key) => !entries.isIndex(key)),
        label,
        style: kind.toLowerCase(),
      };
    }
  }
  if (kind === 'Error' || value instanceof Error)
    return shapeError(printer, value, identity, shape);
  if (isPlain('Object')) return shape;
  return { ...shape, open: `${identity.prefix(identity.tag === 'Module' ? 'Module' : 'Object')}{` };
}

module.exports = { Identity, shapeOf };
