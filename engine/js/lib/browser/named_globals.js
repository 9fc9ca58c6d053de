// Globals that come and go with the script: its `var`s, and the ids of the document's elements.
'use strict';

const binding = require('binding');
const { unverified } = require('members/doubt');
const { recorded } = require('members/fallback');
const { define } = require('properties');

const { defineProperty } = Object;

/** In the window's prototype chain. It has the elements by their ids. */
const namedElements = {};

/**
 * @param {object} holder
 * @param {string} name
 * @param {() => unknown} get
 * @param {() => void} [onSet]
 */
function defineUntilSet(holder, name, get, onSet) {
  const set = (/** @type {unknown} */ value) => (onSet?.(), define(globalThis, name, value, true));
  defineProperty(holder, name, { get, set, configurable: true });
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
    defineUntilSet(globalThis, name, doubt, () => {
      // QuickJS keeps no line for a declaration.
      const declaration = new RegExp(`\\bvar\\s+([^;]*,\\s*)?${name}\\s*=`).exec(source);
      if (!declaration) return doubt();
      const line = source.slice(0, declaration.index).split('\n').length;
      binding.warn(`the script's var on line ${line} is window.${name}, which is not modelled`);
    });
  }
}

/** @type {Map<string, number>} How many elements of the document have each id. */
const ids = new Map();

/**
 * @param {string} id
 * @param {1 | -1} change An element with that id enters the document, or leaves it.
 * @param {() => unknown} find Gives the element.
 */
function countId(id, change, find) {
  if (id === '') return;
  const count = (ids.get(id) ?? 0) + change;
  ids.set(id, count);
  const get = () => (unverified(`reads the element #${id} as a global`), find());
  if (count === 0) Reflect.deleteProperty(namedElements, id);
  else if (!recorded('globalThis', id)) defineUntilSet(namedElements, id, get);
}

module.exports = { countId, namedElements, prepareDeclarations };
