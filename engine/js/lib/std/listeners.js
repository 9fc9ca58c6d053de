// The listeners of each EventTarget, in Node and in a page.
'use strict';

/** @typedef {{callback: any, capture: boolean, once: boolean, passive: boolean, removed: boolean}} Registration */

/** @type {WeakMap<object, Map<string, Registration[]>>} */
const registrations = new WeakMap();

/**
 * The list itself, which changes as listeners come and go.
 * @param {object} target
 * @param {string} type
 */
const listOf = (target, type) => registrations.get(target)?.get(type) ?? [];

/** @param {any} options */
const capturesOf = (options) => Boolean(Object(options) === options ? options.capture : options);

/**
 * @param {object} target
 * @param {string} type
 * @param {unknown} callback
 * @param {any} options
 * @returns {boolean} False if it was there already.
 */
function addListener(target, type, callback, options) {
  const capture = capturesOf(options);
  const list = listOf(target, type);
  if (list.some((each) => each.callback === callback && each.capture === capture)) return false;
  const [once, passive] = [Boolean(options?.once), Boolean(options?.passive)];
  list.push({ callback, capture, once, passive, removed: false });
  registrations.set(target, (registrations.get(target) ?? new Map()).set(type, list));
  return true;
}

/**
 * @param {object} target
 * @param {string} type
 * @param {unknown} callback
 * @param {unknown} options
 */
function removeListener(target, type, callback, options) {
  const capture = capturesOf(options);
  const list = listOf(target, type);
  const index = list.findIndex((each) => each.callback === callback && each.capture === capture);
  if (index >= 0) list.splice(index, 1)[0].removed = true;
}

module.exports = { addListener, listOf, removeListener };
