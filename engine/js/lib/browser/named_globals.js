// Globals that come and go with the script: its `var`s, and the ids of the document's elements.
'use strict';

const binding = require('binding');
const { unverified } = require('members/doubt');
const { recorded } = require('members/fallback');
const { define } = require('properties');

const { defineProperty, getOwnPropertyDescriptor, hasOwn } = Object;

/**
 * @param {string} name
 * @param {() => unknown} get
 * @param {() => void} [onSet]
 */
function defineUntilSet(name, get, onSet) {
  const set = (/** @type {unknown} */ value) => (onSet?.(), define(globalThis, name, value, true));
  defineProperty(globalThis, name, { get, set, configurable: true });
}

/**
 * `var name` makes no variable where the window has a `name`. To see that happen, the window needs
 * such a member as its own property before the script is declared.
 */
function prepareDeclarations() {
  const source = binding.fileText(binding.entry()) ?? '';
  if (!source.includes('var')) return;
  for (const name of new Set(source.match(/\w+/g))) {
    if (!recorded('globalThis', name) || name in globalThis) continue;
    const doubt = () => unverified(`uses window.${name}`);
    defineUntilSet(name, doubt, () => {
      // QuickJS keeps no line for a declaration.
      const declaration = new RegExp(`\\bvar\\s+([^;]*,\\s*)?${name}\\s*=`).exec(source);
      if (!declaration) return doubt();
      const line = source.slice(0, declaration.index).split('\n').length;
      binding.warn(`the script's var on line ${line} is window.${name}, which is not modelled`);
    });
  }
}

/** @type {Map<string, {count: number, get: () => unknown}>} */
const ids = new Map();

/**
 * @param {string} id
 * @param {1 | -1} change An element with that id enters the document, or leaves it.
 * @param {() => unknown} find Gives the element.
 */
function countId(id, change, find) {
  if (id === '') return;
  const get = () => (unverified(`reads the element #${id} as a global`), find());
  const entry = ids.get(id) ?? { count: 0, get };
  ids.set(id, entry);
  entry.count += change;
  if (entry.count === 0 && getOwnPropertyDescriptor(globalThis, id)?.get === entry.get)
    Reflect.deleteProperty(globalThis, id);
  else if (entry.count > 0 && !hasOwn(globalThis, id) && !recorded('globalThis', id))
    defineUntilSet(id, entry.get);
}

module.exports = { countId, prepareDeclarations };
