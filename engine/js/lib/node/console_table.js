// console.table.
'use strict';

const { nodeMajor } = require('host');
const { doubt, doubtFields, unverified } = require('members/doubt');
const { centresTableCells } = require('node/behaviours');
const { inspect } = require('std/inspect');
const { isMap, isMapIterator, isSet, isSetIterator } = /** @type {any} */ (
  require('std/util/types')
);

/** @typedef {[heading: string, cells: string[]]} Column A cell may be a hole. */

/** Each of these takes one column of a terminal. */
const NARROW = /^[ -~\u00a1-\u00ac\u00ae-\u02ff\u0391-\u03c9\u0410-\u044f]*$/;

/** @param {unknown} value */
function cellOf(value) {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const isLarge =
    typeof value === 'object' && value !== null && !isList && Object.keys(value).length > 2;
  return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

/**
 * @param {any} data
 * @param {string[] | undefined} wanted
 * @returns {Column[]}
 */
function columnsOfRecords(data, wanted) {
  doubtFields(data, 'prints');
  const rows = Object.keys(data);
  /** @type {Record<string, string[]>} */
  const byName = Object.create(null);
  /** @type {string[]} */
  const primitives = [];
  rows.forEach((row, index) => {
    const item = data[row];
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && wanted === undefined) return void (primitives[index] = cellOf(item));
    doubtFields(item, 'prints');
    for (const name of wanted ?? Object.keys(item)) {
      const isThere = !isPrimitive && Object.hasOwn(item, name);
      (byName[name] ??= [])[index] = isThere ? cellOf(item[name]) : '';
    }
  });
  /** @type {Column[]} */
  const columns = [['(index)', rows], ...Object.entries(byName)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

/**
 * @param {any} data
 * @param {string[] | undefined} wanted
 * @returns {Column[]}
 */
function columnsOf(data, wanted) {
  if (isMapIterator(data) || isSetIterator(data)) unverified('prints an iterator as a table');
  if (!isMap(data) && !isSet(data)) return columnsOfRecords(data, wanted);
  const entries = [...data.entries()];
  /** @type {Column[]} */
  const keys = isMap(data) ? [['Key', entries.map(([key]) => cellOf(key))]] : [];
  return [
    ['(iteration index)', entries.map((_, index) => `${index}`)],
    ...keys,
    ['Values', entries.map(([, value]) => cellOf(value))],
  ];
}

/** @param {Column[]} columns The first has a cell in every row. */
function draw(columns) {
  const rows = [
    columns.map(([heading]) => heading),
    ...columns[0][1].map((_, row) => columns.map(([, cells]) => cells[row] ?? '')),
  ];
  if (!rows.every((row) => NARROW.test(row.join(''))))
    unverified('prints a table with characters of uncertain width');
  if (nodeMajor === 18 || nodeMajor === 20)
    doubt('prints a table', 'whose cells later releases of this Node may align otherwise');
  const widths = columns.map((_, at) =>
    rows.reduce((most, row) => Math.max(most, row[at].length), 0),
  );
  /** @type {(cell: string, at: number) => string} */
  const pad = (cell, at) =>
    (' '.repeat(centresTableCells ? (widths[at] - cell.length) >> 1 : 0) + cell).padEnd(widths[at]);
  /** @param {string} corners */
  const rule = ([left, middle, right]) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [headings, ...lines] = rows.map((row) => `│ ${row.map(pad).join(' │ ')} │`);
  return [rule('┌┬┐'), headings, rule('├┼┤'), ...lines, rule('└┴┘')].join('\n');
}

/** @param {Record<string, Function>} console */
const tableOf = (console) => (/** @type {unknown} */ data, /** @type {string[]} */ wanted) =>
  void console.log(
    typeof data === 'object' && data !== null ? draw(columnsOf(data, wanted)) : data,
  );

module.exports = { tableOf };
