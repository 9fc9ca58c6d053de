// The listeners of each EventTarget, in Node and in a page.
'use strict';

/** @typedef {{callback: any, capture: boolean, once: boolean, passive: boolean, removed: boolean, next?: Registration}} Registration */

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
  if (index < 0) return;
  const [gone] = list.splice(index, 1);
  Object.assign(gone, { removed: true, next: list[index] });
}

/**
 * As in a linked list, where a removed listener still points at the one that was after it.
 * @param {Registration[]} list
 * @param {Registration} listener
 */
const after = (list, listener) =>
  listener.removed ? listener.next : list[list.indexOf(listener) + 1];

module.exports = { addListener, after, listOf, removeListener };
