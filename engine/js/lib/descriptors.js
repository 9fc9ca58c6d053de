// Node's file descriptors have other numbers from run to run. This notices where a script may
// depend on ours.
'use strict';

const { noteAssumption, noteGap, searching } = require('binding');

/** Unusual, so that it can be recognized in output. */
const FIRST_DESCRIPTOR = 917;

/** @type {Set<string>} */
const handedOut = new Set();

/**
 * @param {number} fd About to reach the script.
 * @param {boolean} [isAskedFor] If not, its source may show that it only gives the number back.
 */
function handOut(fd, isAskedFor = false) {
  handedOut.add(`${fd}`);
  if (searching() && (isAskedFor || require('source_features').anySourceHas('descriptorNumber')))
    noteAssumption('the output does not depend on the number of a file descriptor');
  return fd;
}

/** @param {string} text About to go to standard output. */
function doubtPrintedNumbers(text) {
  if (handedOut.size > 0 && text.match(/\d+/g)?.some((digits) => handedOut.has(digits)))
    noteGap('the script seems to print a file descriptor');
}

module.exports = { FIRST_DESCRIPTOR, doubtPrintedNumbers, handOut };
