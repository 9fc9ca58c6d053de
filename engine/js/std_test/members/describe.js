// Describes the members of a runtime's objects, as lib/*/recorded_members.txt holds them. It runs in
// every real Node and in a page, so it keeps to ES2017 and uses no API of either.
'use strict';

const theGlobal = Function('return this')();
const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

const CONSTRUCTORS = `AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean
  DataView Date Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function
  Int16Array Int32Array Int8Array Iterator Map Number Object Promise RangeError ReferenceError RegExp
  Set SharedArrayBuffer String Symbol SyntaxError TypeError URIError Uint16Array Uint32Array
  Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet`.split(/\s+/);

const asyncGenerator = () => getPrototypeOf(Function('return async function* () {}')()).prototype;

/** The owners of lib/members/intrinsics.js. Each function throws if the runtime lacks its object. */
const LANGUAGE_OWNERS = {};
for (const name of [...CONSTRUCTORS, 'JSON', 'Math', 'Proxy', 'Reflect'])
  LANGUAGE_OWNERS[name] = () => theGlobal[name];
for (const name of CONSTRUCTORS) LANGUAGE_OWNERS[`${name}#`] = () => theGlobal[name].prototype;
Object.assign(LANGUAGE_OWNERS, {
  TypedArray: () => getPrototypeOf(Uint8Array),
  'TypedArray#': () => getPrototypeOf(Uint8Array.prototype),
  'ArrayIterator#': () => getPrototypeOf([].keys()),
  'Iterator#': () => getPrototypeOf(getPrototypeOf([].keys())),
  'Generator#': () => getPrototypeOf(function* () {}).prototype,
  'AsyncGenerator#': asyncGenerator,
  'AsyncIterator#': () => getPrototypeOf(asyncGenerator()),
});

function attempt(action) {
  try {
    return action();
    // eslint-disable-next-line no-unused-vars -- Node 8 needs the name.
  } catch (error) {
    return undefined;
  }
}

/** Undefined for a key that no script can name, and for an index. */
function nameOf(key) {
  if (typeof key === 'string') return /^\d+$|\s/.test(key) ? undefined : key;
  // Newer runtimes have these two from the language, and older ones from Node.
  if (key === Symbol.dispose) return '[nodejs.dispose]';
  if (key === Symbol.asyncDispose) return '[nodejs.asyncDispose]';
  const text = String(key).slice('Symbol('.length, -1);
  const isNameable = Symbol.keyFor(key) ? text.startsWith('nodejs.') : text.startsWith('Symbol.');
  return isNameable ? `[${text}]` : undefined;
}

const isOfAnyFunction = (holder, key) =>
  typeof holder === 'function' &&
  (['length', 'name', 'prototype'].includes(key) ||
    (holder !== Function.prototype && ['arguments', 'caller'].includes(key)));

const languagePrototypes = new Set(
  Object.keys(LANGUAGE_OWNERS)
    .filter((owner) => owner.endsWith('#'))
    .map((owner) => attempt(LANGUAGE_OWNERS[owner])),
);

/** The keys of `object`, with those that it inherits from anything but the language. */
function keysOf(object, ownOnly) {
  const keys = new Set();
  let holder = object;
  do {
    for (const key of Reflect.ownKeys(holder)) {
      if (nameOf(key) && !isOfAnyFunction(holder, key)) keys.add(key);
    }
    holder = getPrototypeOf(holder);
  } while (!ownOnly && holder !== null && !languagePrototypes.has(holder));
  return [...keys];
}

function describeValue(value) {
  if (typeof value !== 'function') return typeof value;
  const kind = value[Symbol.toStringTag] === 'AsyncFunction' ? 'async' : '';
  return `function ${value.length} ${String(value.name).replace(/\s/g, '~')} ${kind}`.trim();
}

/**
 * Takes functions that give each owner's object, or an instance if its name ends with "#". Gives
 * `{'OWNER NAME': 'TYPEOF LENGTH FUNCTION_NAME [async]'}`, where "~" stands for a space.
 */
function describeOwners(owners, only = Object.keys(owners)) {
  const described = {};
  const objects = Object.keys(owners).map((owner) => attempt(owners[owner]));
  const describeObject = (owner, object) => {
    const isLanguage = owner in LANGUAGE_OWNERS;
    for (const key of keysOf(object, isLanguage)) {
      // The getters of the language's prototypes need an instance.
      const isGetter = isLanguage && getOwnPropertyDescriptor(object, key).get;
      const value = isGetter ? undefined : attempt(() => object[key]);
      const name = nameOf(key);
      described[`${owner} ${name}`] = isGetter ? 'getter' : describeValue(value);
      // A function with members of its own is an owner too, unless it is a class.
      const joint = owner.endsWith('#') ? '' : '.';
      const label = owner === 'globalThis' ? name : owner + joint + name;
      const isPlain = typeof value === 'function' && /^[a-z]/.test(name) && key !== 'constructor';
      if (isPlain && !isLanguage && !objects.includes(value)) {
        for (const inner of keysOf(value, true))
          described[`${label} ${nameOf(inner)}`] = describeValue(attempt(() => value[inner]));
      }
    }
  };
  Object.keys(owners).forEach((owner, index) => {
    if (only.includes(owner) && Object(objects[index]) === objects[index])
      describeObject(owner, objects[index]);
  });
  return described;
}

if (typeof module === 'object')
  module.exports = { LANGUAGE_OWNERS, attempt, describeOwners, keysOf, nameOf };
