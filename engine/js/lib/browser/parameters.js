// Tells whether a callback can see an argument, so that one which cannot costs no gap.
'use strict';

const { sourceOf } = require('host');

/** Signs that a function takes more than its `length` says. */
const TAKES_MORE = /arguments|\.\.\.|^[^)]*=(?!>)|\[native code]/;

/**
 * @param {Function} callback
 * @param {number} index
 */
const maySeeArgument = (callback, index) =>
  callback.length > index || TAKES_MORE.test(sourceOf(callback));

module.exports = { maySeeArgument };
