// Marks the parts of a module that are not modelled.
'use strict';

const { unsupported } = require('host');

/**
 * Gives `target` functions that end the run when called, so that a gap never passes for a TypeError of the script's.
 * @param {object} target
 * @param {string} prefix The name under which a script knows `target`.
 * @param {string[]} names
 */
function defineUnsupported(target, prefix, names) {
  for (const name of names) {
    const value = function () {
      unsupported(`${prefix}.${name}`);
    };
    Object.defineProperty(target, name, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
}

module.exports = { defineUnsupported };
