// Node's file descriptors have other numbers from run to run. This notices where a script may
// depend on ours.
'use strict';

const { noteAssumption, noteGap } = require('binding');

/** Unusual, so that it can be recognized in output. */
const FIRST_DESCRIPTOR = 917;

/** @type {Set<string>} */
const handedOut = new Set();
let mayUseNumbers = false;

function assumeUnused() {
  if (mayUseNumbers && handedOut.size > 0)
    noteAssumption('the output does not depend on the number of a file descriptor');
}

/** The script may do more with a descriptor than to give it back (descriptor_uses.cc). */
function noteNumberUse() {
  mayUseNumbers = true;
  assumeUnused();
}

/** @param {number} fd About to reach the script. */
function handOut(fd) {
  handedOut.add(`${fd}`);
  assumeUnused();
  return fd;
}

/** @param {string} text About to go to standard output. */
function doubtPrintedNumbers(text) {
  if (handedOut.size > 0 && text.match(/\d+/g)?.some((digits) => handedOut.has(digits)))
    noteGap('the script seems to print a file descriptor');
}

module.exports = { FIRST_DESCRIPTOR, doubtPrintedNumbers, handOut, noteNumberUse };
