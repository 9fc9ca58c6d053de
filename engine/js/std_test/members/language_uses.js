// The uses of the language's built-ins that probe.js compares: each method is called with seeded
// arguments, ordinary and wrong. The standard fixes most results, but old engines stray from it.
'use strict';

const { seeded } = require('./forms');

const CALLS = 10;

const ARGUMENTS = [
  () => undefined,
  () => null,
  () => 0,
  () => 1,
  () => 2,
  () => -1,
  () => 3,
  () => 2.5,
  () => 16,
  () => NaN,
  () => 'a',
  () => ' ',
  () => '12.5e1x',
  () => '{"a": [1, null]}',
  () => '2020-01-02T03:04:05Z',
  () => 'Jan 2 2020',
  () => 'é\ud800',
  () => [3, 1, 2],
  () => [['k', 1]],
  () => ({ a: 1, cause: 'why' }),
  () => /(a)|b/g,
  () => new Set([1, 5]),
  (t) => t.shared,
  (t) =>
    (...args) => (t.shared(...args), args[0] - args[1]),
];

/** What the methods of each prototype are called on. */
const INSTANCES = {
  Array: () => [3, 1, [2], 1],
  ArrayBuffer: () => new ArrayBuffer(4),
  Boolean: () => true,
  DataView: () => new DataView(new Uint8Array(12).fill(65).buffer),
  Date: () => new Date(1e12),
  Error: () => new Error('failed'),
  Function: (t) => t.shared,
  Map: () =>
    new Map([
      ['a', 1],
      [2, 'b'],
    ]),
  Number: () => 12.345,
  Object: () => ({ a: 1 }),
  Promise: () => Promise.resolve(1),
  RegExp: () => /(a)|(\d)/g,
  Set: () => new Set([1, 'a', 2]),
  String: () => ' a1 bÉa ',
  Symbol: () => Symbol('s'),
  Uint8Array: () => new Uint8Array([3, 1, 2]),
  WeakMap: () => new WeakMap(),
  WeakSet: () => new WeakSet(),
};
const STATICS =
  'Array ArrayBuffer Date Error JSON Map Math Number Object Promise Reflect RegExp String Symbol Uint8Array';
const FUNCTIONS = `Array Boolean Error Map Number Object RegExp Set String TypeError Uint8Array decodeURI
  decodeURIComponent encodeURI encodeURIComponent escape isFinite isNaN parseFloat parseInt unescape`;
/** Each of these is always a gap, or ends the run. */
const UNSTEADY =
  /^(Array fromAsync|Date now|Math random|Error captureStackTrace)$|Locale|^String# localeCompare/;

function follow(t, result) {
  if (result instanceof Promise) {
    result.then(
      (value) => t.log('fulfilled', value),
      (error) => t.log('rejected', error),
    );
    return new Promise(setImmediate);
  }
  const isIterator = Object(result) === result && typeof result.next === 'function';
  return t.log(isIterator ? Array.from(result) : result);
}

function calls(member, call) {
  const random = seeded(
    [...member].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0),
  );
  return Array.from({ length: CALLS }, (_, index) => {
    const count = index === 0 ? 0 : 1 + (index % 3 === 0) + (index % 6 === 0);
    const makers = Array.from({ length: count }, () => ARGUMENTS[random(ARGUMENTS.length)]);
    return (t) =>
      follow(
        t,
        call(
          t,
          makers.map((make) => make(t)),
        ),
      );
  });
}

/** Gives `[member, () => uses]`, for the methods that `recorded(owner)` names. */
function languageUses(recorded) {
  const found = [];
  const add = (owner, name, make) => {
    const member = `${owner} ${name}`;
    if (UNSTEADY.test(member) || name === 'constructor' || name[0] === '[') return;
    const call = (t, args) => {
      const receiver = make(t);
      const result = receiver[name](...args);
      if (owner.endsWith('#')) t.log(receiver);
      return result;
    };
    found.push([member, () => calls(member, call)]);
  };
  for (const name of Object.keys(INSTANCES)) {
    const owner = name === 'Uint8Array' ? 'TypedArray#' : `${name}#`;
    for (const method of recorded(owner)) add(owner, method, INSTANCES[name]);
  }
  for (const method of recorded('Iterator#')) add('Iterator#', method, () => [3, 1, 2].keys());
  for (const name of STATICS.split(' ')) {
    const owner = name === 'Uint8Array' ? 'TypedArray' : name;
    for (const method of recorded(owner)) add(owner, method, () => global[name]);
  }
  for (const name of [...FUNCTIONS.split(/\s+/), 'Date']) {
    const call = (t, args) => {
      if (/^[a-z]/.test(name)) return global[name](...args);
      const made = new global[name](...(args.length > 0 ? args : [0]));
      return made instanceof Error ? [made.message, made.cause] : made;
    };
    found.push([`globalThis ${name}`, () => calls(name, call)]);
  }
  return found;
}

module.exports = { ARGUMENTS, INSTANCES, STATICS, languageUses };
