// The language's own objects, by the names under which a recording has them.
'use strict';

const { engineGlobals } = require('host');

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** @type {Map<object, string>} */
const owners = new Map();

/** Call it once the library has put its own Date and Error in place. */
function findIntrinsics() {
  for (const name of engineGlobals) {
    const value = getOwnPropertyDescriptor(globalThis, name)?.value;
    if (Object(value) !== value || name[0] === name[0].toLowerCase()) continue;
    owners.set(value, name);
    if (value.prototype) owners.set(value.prototype, `${name}#`);
  }
  const typedArray = getPrototypeOf(Uint8Array);
  const arrayIterator = getPrototypeOf([].values());
  const asyncGenerator = getPrototypeOf(async function* () {}).prototype;
  return owners
    .set(typedArray, 'TypedArray')
    .set(typedArray.prototype, 'TypedArray#')
    .set(arrayIterator, 'ArrayIterator#')
    .set(getPrototypeOf(arrayIterator), 'Iterator#')
    .set(getPrototypeOf(function* () {}).prototype, 'Generator#')
    .set(asyncGenerator, 'AsyncGenerator#')
    .set(getPrototypeOf(asyncGenerator), 'AsyncIterator#');
}

/**
 * @param {any} value
 * @returns {string | undefined} Such as "Math" or "Array.prototype".
 */
const describeBuiltIn = (value) => owners.get(value)?.replace('#', '.prototype');

/**
 * Whether V8 has it natively, whoever wrote ours.
 * @param {Function} callable
 */
function isBuiltInFunction(callable) {
  const name = getOwnPropertyDescriptor(callable, 'name')?.value;
  if (typeof name !== 'string') return false;
  /** @param {object} owner */
  const holds = (owner) => getOwnPropertyDescriptor(owner, name)?.value === callable;
  return engineGlobals.has(name) && holds(globalThis) ? true : [...owners.keys()].some(holds);
}

module.exports = { describeBuiltIn, findIntrinsics, isBuiltInFunction };
