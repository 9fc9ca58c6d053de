// The real runtime keeps its own copies of the language's built-ins, and this library does not. So
// it is a gap if the library comes upon a built-in that a script has replaced.
'use strict';

const { assignedBuiltIns, calledByLibrary } = require('binding');
const { doubt } = require('members/doubt');
const { define } = require('properties');

const { defineProperty, getOwnPropertyDescriptor, getOwnPropertyNames } = Object;
const REASON = 'which the real runtime may not see';

/**
 * @param {object} holder
 * @param {string} key
 * @param {string} label Such as "Array.prototype.push".
 */
function watchMember(holder, key, label) {
  const property = getOwnPropertyDescriptor(holder, key);
  // Every object of the library would inherit it.
  if (!property && holder === Object.prototype) doubt(`seems to add ${label}`, REASON);
  if (!property?.configurable || Object(property.value) !== property.value) return;
  const original = property.value;
  let current = original;
  defineProperty(holder, key, {
    get() {
      if (current !== original && calledByLibrary()) doubt(`runs with its own ${label}`, REASON);
      return current;
    },
    set(value) {
      if (this === holder) current = value;
      else define(this, key, value, true);
    },
  });
}

/**
 * @param {string} path Of a source that is about to run.
 * @param {boolean} readsDescriptors Whether any source may.
 */
function watchPatches(path, readsDescriptors) {
  for (const label of assignedBuiltIns(path)) {
    const keys = label.split('.');
    const last = String(keys.pop());
    const holder = keys.reduce((owner, key) => owner?.[key], /** @type {any} */ (globalThis));
    if (Object(holder) !== holder) continue;
    for (const key of last === '*' ? getOwnPropertyNames(holder) : [last])
      watchMember(holder, key, [...keys, key].join('.'));
  }
  // It would show the script our accessors.
  if (readsDescriptors)
    doubt('may ask how a built-in that it replaces is defined', 'which is not modelled');
}

module.exports = { watchPatches };
