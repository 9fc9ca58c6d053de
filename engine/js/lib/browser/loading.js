// The loading of the page. It takes tasks, which are only queued for a script that could tell.
'use strict';

const binding = require('binding');
const { newEvent } = require('browser/event_classes');
const { dispatch, hasListeners } = require('browser/events');
const { continueWith, labelled } = require('browser/steps');
const { doubt, unverified } = require('members/doubt');
const { stateOf } = require('std/event');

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
  return dispatch(document, newEvent('Event', 'readystatechange'));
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
  yield* dispatch(document, newEvent('Event', 'DOMContentLoaded', { bubbles: true }));
}

/** @param {object} document */
function* finishLoading(document) {
  yield* enter(document, 'complete');
  yield* tellWindow(document, newEvent('Event', 'load'));
  const options = { bubbles: true, cancelable: true };
  yield* tellWindow(document, newEvent('PageTransitionEvent', 'pageshow', options));
}

/**
 * @param {object} document
 * @param {ReturnType<typeof newEvent>} event
 */
function* tellWindow(document, event) {
  yield* dispatch(globalThis, event, { shownTarget: document });
  // Chromium leaves these two events as they were for their last listener.
  for (const field of ['current', 'phase', 'path']) {
    const value = Reflect.get(stateOf(event), field);
    const get = () => (unverified(`asks where the ${event.type} event is, after its end`), value);
    Object.defineProperty(stateOf(event), field, { get, set() {} });
  }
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
    doubt('asks in a task about the loading of the page', 'which may be over');
    state = 'complete';
  }
  return state;
}

module.exports = { watchLoading };
