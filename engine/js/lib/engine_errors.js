// Notes a gap when a script reads the text of an error that QuickJS threw itself, since V8 words
// it differently. Its type and name are the same in both.
'use strict';

const { noteGap } = require('binding');
const { define } = require('properties');

const { isError } = /** @type {any} */ (Error);
const { defineProperty, getOwnPropertyDescriptor, hasOwn } = Object;
/** stack_traces.js gives every other error a first line with its message. */
const ENGINE_STACK = /^( {4}at |$)/;

/** @type {WeakSet<object>} */
const watched = new WeakSet();
let watchesAny = false;
let readsDescriptors = false;

function doubtDescriptors() {
  if (watchesAny && readsDescriptors)
    noteGap('the script may look into an error that V8 words differently');
}

/** A property's descriptor would show the script our accessors. */
function noteDescriptorReads() {
  readsDescriptors = true;
  doubtDescriptors();
}

/**
 * Puts an accessor in the place of a plain property, until the script assigns to it.
 * @param {object} error
 * @param {string} name
 * @param {unknown} text
 */
function watchProperty(error, name, text) {
  const doubt = () => noteGap('the script reads an error message that V8 words differently');
  defineProperty(error, name, {
    get() {
      doubt();
      return text;
    },
    set(value) {
      const isHeir = this !== error;
      if (isHeir || getOwnPropertyDescriptor(error, name)?.configurable)
        return define(this, name, value, isHeir);
      // With an accessor, a sealed error cannot be told from a frozen one.
      doubt();
      text = value;
    },
  });
}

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
    if (property?.configurable) watchProperty(value, name, property.value);
  }
  watchesAny = true;
  doubtDescriptors();
  return value;
}

module.exports = { isEngineError, noteDescriptorReads, watchError };
