// The loading of the page. It takes tasks, which are only queued for a script that could tell.
'use strict';

const binding = require('binding');
const { Event, PageTransitionEvent, dispatch, hasListeners } = require('browser/events');
const { continueWith, labelled } = require('browser/steps');

/** @typedef {import('./steps').Steps} Steps */

let state = 'loading';
let isWatched = false;

/**
 * @param {string} label
 * @param {Steps} steps
 */
const queue = (label, steps) => binding.queueLoadTask(labelled(label, () => continueWith(steps)));

/**
 * @param {object} document
 * @param {string} next
 */
function enter(document, next) {
  state = next;
  return dispatch(document, new Event('readystatechange'));
}

/** @param {object} document */
function* finishParsing(document) {
  // The standard has a task for each of the two events. Only a listener can tell that from one.
  const isHeard = [document, globalThis].some((each) => hasListeners(each, 'readystatechange'));
  yield* enter(document, 'interactive');
  if (isHeard) queue('DOMContentLoaded', tellParsed(document));
  else yield* tellParsed(document);
}

/** @param {object} document */
function* tellParsed(document) {
  queue('load', finishLoading(document));
  yield* dispatch(document, new Event('DOMContentLoaded', { bubbles: true }));
}

/** @param {object} document */
function* finishLoading(document) {
  yield* enter(document, 'complete');
  const shown = new PageTransitionEvent('pageshow', { bubbles: true, cancelable: true });
  for (const event of [new Event('load'), shown])
    yield* dispatch(globalThis, event, { shownTarget: document });
}

/**
 * @param {object} document
 * @returns {string} Its `readyState`.
 */
function watchLoading(document) {
  if (isWatched) return state;
  isWatched = true;
  if (binding.frameNumber() === 0) {
    queue('DOMContentLoaded', finishParsing(document));
  } else {
    binding.noteGap('a task asks about the loading of the page, which may be over');
    state = 'complete';
  }
  return state;
}

module.exports = { watchLoading };
