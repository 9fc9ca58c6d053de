// How `format` and `inspect` write a number.
'use strict';

/** @param {number | bigint} value */
function formatNumeric(value) {
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : `${value}`;
}

module.exports = { formatNumeric };
