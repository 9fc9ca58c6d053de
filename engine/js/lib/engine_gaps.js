// Notes a gap when a script uses a built-in whose result in V8 may differ from QuickJS's.
'use strict';

const { classId, noteGap, searching, textInSource, unsupported } = require('binding');
const { placeOf, sourceOf } = require('host');
const { doubt } = require('members/doubt');
const { isBuiltInFunction } = require('members/intrinsics');
const { isExactPower } = require('powers');
const { define, defineComputed } = require('properties');

const { apply } = Reflect;

/** How QuickJS ends the text of a function that has no source. */
const NATIVE_BODY = '{\n    [native code]\n}';
const BOUND_FUNCTION = classId(apply.bind(undefined));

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
  const file = String(placeOf(/** @type {Function} */ (receiver)).file);
  if (/\.[cm]?ts$/.test(file)) noteGap('the script reads its own code, whose types were removed');
  if (source.includes('__tickwise')) {
    const written = textInSource(file, source);
    if (written !== undefined) return written;
    noteGap('the script reads its own code, which was rewritten');
  }
  if (!source.endsWith(NATIVE_BODY)) return source;
  const callable = /** @type {Function} */ (receiver);
  if (classId(callable) === BOUND_FUNCTION) return 'function () { [native code] }';
  if (!isBuiltInFunction(callable))
    doubt("reads the text of one of the runtime's functions", 'which is not modelled');
  return `function ${callable.name}() { [native code] }`;
});

intercept(Number.prototype, 'toString', (method, receiver, args) => {
  const text = apply(method, receiver, args);
  if (args[0] !== undefined && args[0] !== 10 && !Number.isSafeInteger(Number(receiver)))
    doubt('writes a number in another base', 'whose last digits depend on the engine');
  return text;
});

intercept(JSON, 'parse', (method, receiver, args) => {
  const reviver = args[1];
  if (
    typeof reviver === 'function' &&
    (reviver.length > 2 || /\.\.\.|arguments/.test(sourceOf(reviver)))
  )
    doubt("may take a reviver's third argument", 'which only newer engines pass');
  return apply(method, receiver, args);
});

intercept(Object.getPrototypeOf(Uint8Array.prototype), 'set', (method, receiver, args) => {
  if (Object(args[0]) !== args[0])
    doubt('fills a typed array from a primitive', 'which old engines refuse');
  return apply(method, receiver, args);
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
      if (typeof args[0] === 'function' && require('short_sort').canSort(owner, receiver))
        return Reflect.get(require('short_sort'), name)(receiver, args[0]);
      if (args[0] !== undefined && typeof args[0] !== 'function')
        doubt('sorts with a comparator that is no function', 'which old engines accept');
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
