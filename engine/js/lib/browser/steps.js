// A task that calls several listeners does so in steps, each a callback of its own to the loop, so
// that microtasks run between them. When a script is on the stack, the same steps run in one go.
'use strict';

const { defineProperty } = Object;
const { nameOf } = require('hooks');

/** @typedef {Generator<() => void, void, void>} Steps */

/** @type {Steps[]} The innermost is last. */
const unfinished = [];

/** @param {Steps} steps Go on after the running callback and its microtasks. */
function continueWith(steps) {
  unfinished.push(steps);
}

/** @param {Steps} steps */
function runAtOnce(steps) {
  for (const step of steps) step();
}

/** @returns {(() => void) | undefined} */
function nextStep() {
  while (unfinished.length > 0) {
    const next = unfinished[unfinished.length - 1].next();
    if (!next.done) return next.value;
    unfinished.pop();
  }
  return undefined;
}

/**
 * Gives `step` the label that traces show.
 * @param {unknown} label A string, or a function whose name it is.
 * @param {() => void} step
 */
const labelled = (label, step) =>
  defineProperty(step, 'name', { value: typeof label === 'string' ? label : nameOf(label) });

module.exports = { continueWith, labelled, nextStep, runAtOnce };
