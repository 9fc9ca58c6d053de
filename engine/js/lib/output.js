// Everything that a script itself writes to standard output or standard error.
'use strict';

const { noteGap, write } = require('binding');
const { doubtPrintedNumbers } = require('descriptors');
const { isSorting } = require('engine_gaps');

// Taken now, since a script may replace or remove it.
const toWellFormed = Function.prototype.call.bind(String.prototype.toWellFormed);

/**
 * @param {1 | 2} fd
 * @param {string | Uint8Array} chunk Bytes go out unchanged, and half a surrogate pair as U+FFFD.
 */
function writeOutput(fd, chunk) {
  if (fd === 1 && isSorting())
    noteGap('the script prints while sorting, and V8 compares in another order');
  if (typeof chunk !== 'string') return write(fd, new Uint8Array(chunk).buffer);
  if (fd === 1) doubtPrintedNumbers(chunk);
  write(fd, toWellFormed(chunk));
}

module.exports = { writeOutput };
