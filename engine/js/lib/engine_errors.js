// Notes a gap when a script reads the text of an error that QuickJS threw itself, since V8 words
// it differently. Its type and name are the same in both.
'use strict';

const { noteGap, searching } = require('binding');
const { anySourceHas } = require('source_features');
const { watchProperty } = require('watched_properties');

const { isError } = /** @type {any} */ (Error);
const { getOwnPropertyDescriptor, hasOwn } = Object;
/** stack_traces.js gives every other error a first line with its message. */
const ENGINE_STACK = /^( {4}at |$)/;
const ABOUT_NEW = /not a constructor|with '?new/;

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
 * from a `catch` (source/watched_values.cc), and from a rejected promise (script_guest.cc).
 * @template T
 * @param {T} value
 */
function watchError(value) {
  if (!isEngineError(value) || watched.has(value)) return value;
  watched.add(value);
  if (ABOUT_NEW.test(value.message))
    noteGap('the script uses or omits `new` on a function that the runtime may build otherwise');
  for (const name of ['message', 'stack'])
    watchProperty(
      value,
      name,
      'the script reads an error message that V8 words differently',
      false,
    );
  // A property's descriptor would show the script our accessors.
  if (searching() && anySourceHas('propertyDescriptor'))
    noteGap('the script may look into an error that V8 words differently');
  return value;
}

module.exports = { isEngineError, watchError };
