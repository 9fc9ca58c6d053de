// What happens when an AbortSignal is aborted, besides its event.
'use strict';

/** @type {WeakMap<object, {before: (() => void)[], after: (() => void)[]}>} */
const reactions = new WeakMap();

/**
 * @param {object} signal
 * @param {'before' | 'after'} when Relative to the signal's listeners. A listener is removed before
 *   them. A request has a signal of its own that follows this one, so it ends after them.
 * @param {() => void} reaction
 */
function whenAborted(signal, when, reaction) {
  if (!reactions.has(signal)) reactions.set(signal, { before: [], after: [] });
  reactions.get(signal)?.[when].push(reaction);
}

/** @param {object} signal */
const reactionsOf = (signal) => reactions.get(signal) ?? { before: [], after: [] };

module.exports = { reactionsOf, whenAborted };
