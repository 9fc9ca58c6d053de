// Puts a thrown value into words for a report of ours, without the gaps that the script would meet
// if it read the same.
'use strict';

const { peek } = require('watched_properties');

/** @typedef {[message: string, stack: string]} Failure */

/**
 * @param {any} thrown
 * @returns {Failure}
 */
const failureOf = (thrown) =>
  peek(() => {
    try {
      if (!(thrown instanceof Error)) return [require('std/format').format('%o', thrown), ''];
      const { name, message, stack } = thrown;
      return [message === '' ? `${name}` : `${name}: ${message}`, `${stack}`];
    } catch {
      return ['an error that cannot be read', ''];
    }
  });

module.exports = { failureOf };
