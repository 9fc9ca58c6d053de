// Notes a gap when a script uses a built-in whose result in V8 may differ from QuickJS's.
'use strict';

const { noteGap } = require('binding');
const { define } = require('properties');

const { apply } = Reflect;
const { isInteger, isSafeInteger } = Number;

/**
 * Replaces a method, and keeps its name and length.
 * @param {any} owner
 * @param {string} name
 * @param {(method: Function, receiver: unknown, args: any[]) => unknown} call
 */
function intercept(owner, name, call) {
  const method = owner[name];
  const replacement = {
    /** @param {unknown[]} args */
    [name](...args) {
      return call(method, this, args);
    },
  }[name];
  define(owner, name, Object.defineProperty(replacement, 'length', { value: method.length }));
}

for (const name of `acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10
  log1p log2 pow sin sinh tan tanh`.split(/\s+/)) {
  let isNoted = false;
  intercept(Math, name, (method, receiver, args) => {
    const result = apply(method, receiver, args);
    if (!isNoted && !(name === 'pow' && args.every(isInteger) && isSafeInteger(result))) {
      isNoted = true;
      noteGap(`the script uses Math.${name}, whose last digits depend on the engine`);
    }
    return result;
  });
}

intercept(Date.prototype, 'toString', (method, receiver, args) => {
  noteGap('the script depends on the time zone');
  return apply(method, receiver, args);
});

let openSorts = 0;
for (const owner of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
  for (const name of ['sort', 'toSorted']) {
    intercept(owner, name, (method, receiver, args) => {
      openSorts++;
      try {
        return apply(method, receiver, args);
      } finally {
        openSorts--;
      }
    });
  }
}

/** @type {Set<string>} The file descriptors that have been given out. */
const descriptors = new Set();

/** @param {string} text About to go to standard output. */
function doubtOutput(text) {
  if (openSorts > 0) noteGap('the script prints while sorting, and V8 compares in another order');
  if (descriptors.size > 0 && text.match(/\d+/g)?.some((digits) => descriptors.has(digits)))
    noteGap('the script seems to print a file descriptor');
}

module.exports = { descriptors, doubtOutput };
