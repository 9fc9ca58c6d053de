// What stands between the braces of each kind of container, before its ordinary properties.
'use strict';

const { noteGap, promiseState } = require('host');
const { plural } = require('std/inspect/text');
const profile = require('std/profile');

/** @typedef {import('../inspect').Printer} Printer */

const ITEM_STEP = profile.indentsInCollections ? 2 : 0;

/** @param {Printer} printer */
const itemLimit = (printer) => Math.max(0, printer.options.maxArrayLength ?? Infinity);

/** @param {number} count */
const remainder = (count) => (count > 0 ? [`... ${plural(count, 'more item')}`] : []);

/** @param {string | symbol} key */
const isIndex = (key) =>
  typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 32 - 1;

/**
 * @param {Printer} printer
 * @param {unknown[]} array
 */
function arrayEntries(printer, array) {
  const entries = [];
  /** @type {number[] | undefined} Listed at the first hole, since a hole can be billions long. */
  let present;
  let index = 0;
  while (index < array.length && entries.length < itemLimit(printer)) {
    if (Object.hasOwn(array, index)) {
      entries.push(printer.propertyValue(array, String(index++), 2));
      continue;
    }
    present ??= Object.keys(array).filter(isIndex).map(Number);
    const start = index;
    index = present.find((each) => each > start) ?? array.length;
    entries.push(printer.style(`<${plural(index - start, 'empty item')}>`, 'undefined'));
  }
  return entries.concat(remainder(array.length - index));
}

/**
 * @template T
 * @param {Printer} printer
 * @param {T[]} items
 * @param {(item: T) => string} [show]
 */
function listEntries(printer, items, show = (item) => printer.nested(item, ITEM_STEP)) {
  const shown = Array.prototype.slice.call(items, 0, itemLimit(printer)).map(show);
  return shown.concat(remainder(items.length - shown.length));
}

/**
 * @param {Printer} printer
 * @param {Set<unknown>} set
 */
const setEntries = (printer, set) => listEntries(printer, [...Set.prototype.values.call(set)]);

/**
 * @param {Printer} printer
 * @param {Map<unknown, unknown>} map
 */
const mapEntries = (printer, map) =>
  listEntries(
    printer,
    [...Map.prototype.entries.call(map)],
    ([key, value]) => `${printer.nested(key, ITEM_STEP)} => ${printer.nested(value, ITEM_STEP)}`,
  );

/**
 * @param {Printer} printer
 * @param {Promise<unknown>} promise
 */
function promiseEntries(printer, promise) {
  if (require('host').promisesHaveHookFields)
    noteGap('the script prints a promise, to which AsyncLocalStorage has added fields');
  const [state, result] = promiseState(promise);
  if (state === 0) return [printer.style('<pending>', 'special')];
  return [
    (state === 2 ? `${printer.style('<rejected>', 'special')} ` : '') + printer.nested(result),
  ];
}

/**
 * Bytes as `68 69 ... 3 more bytes`.
 * @param {Uint8Array} bytes
 * @param {number} limit
 */
function formatBytes(bytes, limit) {
  if (bytes.length > limit && profile.hangingBraces)
    noteGap('a long Buffer is printed as in later versions');
  const shown = Array.from(bytes.subarray(0, limit), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join(' ');
  return bytes.length > limit ? `${shown} ... ${plural(bytes.length - limit, 'more byte')}` : shown;
}

/**
 * @param {Printer} printer
 * @param {any} value
 * @param {string[]} names
 */
const bufferFields = (printer, value, names) =>
  names.map(
    (name) =>
      `${profile.bracketsBufferFields ? `[${name}]` : name}: ${printer.nested(value[name])}`,
  );

/**
 * @param {Printer} printer
 * @param {ArrayBuffer} buffer
 */
function arrayBufferEntries(printer, buffer) {
  const contents = buffer.detached
    ? printer.style('(detached)', 'special')
    : `${printer.style('[Uint8Contents]', 'special')}: <${formatBytes(new Uint8Array(buffer), itemLimit(printer))}>`;
  return [contents, ...bufferFields(printer, buffer, ['byteLength'])];
}

/**
 * @param {Printer} printer
 * @param {DataView} view
 */
const dataViewEntries = (printer, view) =>
  bufferFields(printer, view, ['byteLength', 'byteOffset', 'buffer']);

module.exports = {
  arrayBufferEntries,
  arrayEntries,
  dataViewEntries,
  formatBytes,
  isIndex,
  listEntries,
  mapEntries,
  promiseEntries,
  setEntries,
};
