// Sorts a short array with the very calls of the comparator that V8 makes, so that it may have effects
// or be inconsistent. For a longer one V8 merges runs, and sorting.js judges the comparator instead.
'use strict';

const { classId } = require('binding');
const host = require('host');

/** Node 11 and later find one run, and extend it by binary insertion up to this length. */
const LONGEST_IN_ONE_RUN = 63;
/** Earlier ones use plain insertion up to this length. */
const LONGEST_BY_INSERTION = 10;

const ARRAY = classId([]);
const { includes, slice } = Array.prototype;

const findsRuns = () => host.nodeMajor >= 11;

/**
 * @param {object} owner Of the method that was called.
 * @param {any} list
 */
const canSort = (owner, list) =>
  // A page's V8 may be of any age.
  host.process !== undefined &&
  owner === Array.prototype &&
  classId(list) === ARRAY &&
  list.constructor === Array &&
  list.length <= (findsRuns() ? LONGEST_IN_ONE_RUN : LONGEST_BY_INSERTION) &&
  !includes.call(list, undefined);

/** @typedef {(a: unknown, b: unknown) => any} Compare */

/**
 * Reverses the first run if it descends.
 * @param {unknown[]} items At least two.
 * @param {Compare} compare
 * @returns {number} Its length.
 */
function makeFirstRun(items, compare) {
  const descends = +compare(items[1], items[0]) < 0;
  let length = 2;
  while (length < items.length && +compare(items[length], items[length - 1]) < 0 === descends)
    length++;
  if (descends) items.splice(0, length, ...items.slice(0, length).reverse());
  return length;
}

/**
 * @param {unknown[]} items
 * @param {Compare} compare
 */
function sortByBinaryInsertion(items, compare) {
  const seeksRun = items.length >= require('std/profile').shortestSortWithRun;
  for (let next = seeksRun ? makeFirstRun(items, compare) : 1; next < items.length; next++) {
    const item = items[next];
    let [left, right] = [0, next];
    while (left < right) {
      const middle = (left + right) >> 1;
      if (+compare(item, items[middle]) < 0) right = middle;
      else left = middle + 1;
    }
    items.copyWithin(left + 1, left, next)[left] = item;
  }
}

/**
 * @param {unknown[]} items
 * @param {Compare} compare
 */
function sortByInsertion(items, compare) {
  for (let next = 1; next < items.length; next++) {
    const item = items[next];
    let place = next;
    for (; place > 0 && compare(items[place - 1], item) > 0; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/**
 * @param {unknown[]} list
 * @param {Compare} compare
 */
function toSorted(list, compare) {
  const items = slice.call(list);
  if (items.length > 1) sortByBinaryInsertion(items, compare);
  return items;
}

/**
 * @param {unknown[]} list
 * @param {Compare} compare
 */
function sort(list, compare) {
  if (findsRuns()) toSorted(list, compare).forEach((item, index) => (list[index] = item));
  else sortByInsertion(list, compare);
  return list;
}

module.exports = { canSort, sort, toSorted };
