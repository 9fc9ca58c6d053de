// Notes a gap when a script reads the text of an error that QuickJS threw itself, since V8 words
// it differently. Its type and name are the same in both.
'use strict';

const { noteGap } = require('binding');
const { define, defineComputed } = require('properties');

const { isError } = /** @type {any} */ (Error);
const { getOwnPropertyDescriptor, hasOwn } = Object;
/** stack_traces.js gives every other error a first line with its message. */
const ENGINE_STACK = /^( {4}at |$)/;

/** @type {WeakSet<object>} */
const watched = new WeakSet();

/**
 * Such an error may come from something that the real runtime has and we lack.
 * @param {any} value
 * @returns {value is Error}
 */
function isEngineError(value) {
  if (!isError(value)) return false;
  if (watched.has(value)) return true;
  const stack = getOwnPropertyDescriptor(value, 'stack');
  // Promise.any's has neither of the two, and gets V8's message from stack_traces.js.
  if (stack === undefined) return hasOwn(value, 'message');
  return typeof stack.value === 'string' && ENGINE_STACK.test(stack.value);
}

/**
 * Nothing tells us when QuickJS makes an error, so this gets each value on its way to a script:
 * from a `catch` (catch_clauses.cc), and from a rejected promise (script_guest.cc).
 * @template T
 * @param {T} value
 */
function watchError(value) {
  if (!isEngineError(value) || watched.has(value)) return value;
  watched.add(value);
  for (const name of ['message', 'stack']) {
    const property = getOwnPropertyDescriptor(value, name);
    if (!property?.configurable) continue;
    defineComputed(value, name, () => {
      noteGap('the script reads an error message that V8 words differently');
      define(value, name, property.value);
      return property.value;
    });
  }
  return value;
}

module.exports = { isEngineError, watchError };
