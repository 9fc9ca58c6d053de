// Where lines break, once an object's entries are text.
'use strict';

const { displayWidth, stripColors } = require('std/inspect/text');
const profile = require('std/profile');

/** @typedef {import('../inspect').Printer} Printer */
/** @typedef {import('./shapes').Shape} Shape */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {number[]} numbers */
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

/**
 * How many columns a list gets: about square on screen, where a character is 2.5 times as tall as wide.
 * @param {Printer} printer
 * @param {number[]} widths Of each cell, with its comma and space.
 * @param {number} count All entries, with the one that says how many were left out.
 */
function countColumns(printer, widths, count) {
  const { breakLength, compact } = printer.options;
  const total = sum(widths);
  const widest = largest(widths);
  const threeFit = widest * 3 + printer.indentation < breakLength;
  const areAlike = total / widest > 5 || widest <= 8;
  if (!threeFit || !areAlike) return 1;
  const cell = Math.max(widest - 3 - Math.sqrt(widest - total / count), 1);
  const square = Math.round(Math.sqrt(2.5 * cell * widths.length) / cell);
  return Math.min(
    square,
    Math.floor((breakLength - printer.indentation) / widest),
    Number(compact) * 4,
    15,
  );
}

/**
 * Sets a long list of short entries in columns. Returns its rows, or `entries` if it does not suit.
 * @param {Printer} printer
 * @param {string[]} entries
 * @param {ArrayLike<unknown>} list
 */
function groupInColumns(printer, entries, list) {
  const isCut = entries.length > (printer.options.maxArrayLength ?? Infinity);
  const cells = isCut ? entries.slice(0, -1) : entries;
  const widths = cells.map((cell) => displayWidth(cell) + 2);
  const columns = countColumns(printer, widths, entries.length);
  if (columns <= 1) return entries;

  const columnWidths = Array.from({ length: columns }, (_, column) =>
    largest(widths.filter((_width, index) => index % columns === column)),
  );
  const alignsRight = entries.every((_, index) =>
    ['number', 'bigint'].includes(typeof list[index]),
  );
  const rows = [];
  for (let start = 0; start < cells.length; start += columns) {
    const row = cells.slice(start, start + columns).map((cell, column, { length }) => {
      const padding = ' '.repeat(columnWidths[column] - widths[start + column]);
      const separator = column === length - 1 ? '' : ', ';
      return alignsRight ? padding + cell + separator : cell + separator + (separator && padding);
    });
    rows.push(row.join(''));
  }
  return isCut ? [...rows, ...entries.slice(-1)] : rows;
}

/**
 * @param {Printer} printer
 * @param {string[]} entries
 * @param {string} label
 * @param {number} reserved Columns that other text takes.
 */
function fitsOnOneLine(printer, entries, label, reserved) {
  const { colors, breakLength } = printer.options;
  const length = sum(entries.map((entry) => (colors ? stripColors(entry) : entry).length + 1));
  return length + reserved <= breakLength && !label.includes('\n');
}

/**
 * The layout of `compact: true`, in which braces share their line with an entry.
 * @param {Printer} printer
 * @param {Shape} shape
 * @param {string[]} entries
 */
function layOutHanging(printer, { label = '', open, close }, entries) {
  const head = label ? `${open} ${label}` : open;
  if (fitsOnOneLine(printer, entries, label, 0)) return `${head} ${entries.join(', ')} ${close}`;
  const newline = `\n${' '.repeat(printer.indentation + 2)}`;
  return `${head}${head.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/**
 * @param {Printer} printer
 * @param {Shape} shape
 * @param {string[]} entries
 * @param {number} height How many levels down the object that was opened last lies.
 */
function layOut(printer, shape, entries, height) {
  const { compact } = printer.options;
  if (compact === true) return layOutHanging(printer, shape, entries);
  const { label = '', open, close, list } = shape;
  const head = label ? `${label} ${open}` : open;
  const combines = typeof compact === 'number' && compact >= 1;
  const rows =
    combines && list && entries.length > 6 ? groupInColumns(printer, entries, list) : entries;
  if (combines && height < compact && rows.length === entries.length) {
    const reserved = rows.length + printer.indentation + open.length + label.length + 10;
    const line = rows.join(', ');
    const mustBreak = profile.breaksAroundMultilineEntries && line.includes('\n');
    if (!mustBreak && fitsOnOneLine(printer, rows, label, reserved))
      return `${head} ${line} ${close}`;
  }
  const newline = `\n${' '.repeat(printer.indentation)}`;
  return `${head}${newline}  ${rows.join(`,${newline}  `)}${newline}${close}`;
}

module.exports = { layOut };
