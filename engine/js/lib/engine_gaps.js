// Notes a gap when a script uses a built-in whose result in V8 may differ from QuickJS's.
'use strict';

const { noteGap, searching, unsupported } = require('binding');
const { sourceOf } = require('host');
const { isExactPower } = require('powers');
const { define, defineComputed } = require('properties');

const { apply } = Reflect;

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
    if (!isNoted && !(name === 'pow' && isExactPower(args[0], args[1], result))) {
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

intercept(Function.prototype, 'toString', (_method, receiver) => {
  const source = sourceOf(receiver);
  if (source.includes('__tickwise')) noteGap('the script reads its own code, which was rewritten');
  return source;
});

// QuickJS keeps no last match, so these would silently be undefined.
for (const name of `$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ $& $+ $\` $' input lastMatch lastParen leftContext
  rightContext`.split(/\s+/)) {
  defineComputed(RegExp, name, () => unsupported(`RegExp.${name}`));
}

let openSorts = 0;
for (const owner of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
  for (const name of ['sort', 'toSorted']) {
    intercept(owner, name, (method, receiver, args) => {
      openSorts++;
      try {
        const sorted = apply(method, receiver, args);
        if (args[0] !== undefined && searching()) require('sorting').doubtSort(sorted, args[0]);
        return sorted;
      } catch (error) {
        noteGap('the script throws while sorting, and V8 compares in another order');
        throw error;
      } finally {
        openSorts--;
      }
    });
  }
}

const isSorting = () => openSorts > 0;

module.exports = { intercept, isSorting };
