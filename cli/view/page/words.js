// What the page calls the engine's phases and kinds of callback.

import { placeName } from '#page/places.js';

/** @type {Record<string, string>} */
const KIND_NAMES = {
  main: 'main script',
  next_tick: 'nextTick',
  io: 'I/O',
  uncaught_exception: 'uncaughtException',
  before_exit: 'beforeExit',
  dom_event: 'event',
  animation_frame: 'animation frame',
};

/** @param {string} kind */
export function kindName(kind) {
  return KIND_NAMES[kind] ?? kind;
}

/** @param {string} phase */
export function phaseName(phase) {
  return phase === 'before_exit' ? 'beforeExit' : phase;
}

/**
 * Makes control characters visible.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(/[^\t -\uffff]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)));
}

/** @param {Callback} callback */
export function ownName({ kind, label }) {
  return !label || kind === 'main' || label === '(anonymous)' ? '' : printable(label);
}

/** @param {Callback} callback */
export function shortName(callback) {
  return ownName(callback) || printable(placeName(callback)) || kindName(callback.kind);
}

/**
 * Such as `5 ms timeout “retry” from line 3`.
 * @param {Callback} callback
 */
export function describe(callback) {
  const name = ownName(callback);
  const place = printable(placeName(callback));
  const parts = [delayOf(callback), kindName(callback.kind), name && `“${name}”`];
  return [...parts, place && `from ${place}`].filter(Boolean).join(' ');
}

/** @param {Callback} callback Gives an empty text unless it is a timer. */
export function delayOf({ delayMs }) {
  return delayMs === undefined ? '' : `${number(delayMs)} ms`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString('en', { maximumFractionDigits: 3 });
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}
