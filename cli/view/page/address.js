// Keeps the chosen orders and the step in the page's address, as `#order=2&step=5`, so that a
// reload or a link comes back to them.

/** @typedef {{orders: number[], step: number}} Position An order's index for each side. */

// Browsers refuse more than about ten changes a second, which a held key would make.
const PAUSE_MS = 350;

/** @type {Position | undefined} */
let unwritten;
let isPaused = false;

/** @returns {Position} NaN stands for what the address does not say. */
export function readAddress() {
  unwritten = undefined;
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const numbers = (name) => (fields.get(name) ?? '').split(',').map((text) => parseInt(text, 10));
  return { orders: numbers('order').map((order) => order - 1), step: numbers('step')[0] };
}

function flush() {
  isPaused = unwritten !== undefined;
  if (unwritten === undefined) return;
  const { orders, step } = unwritten;
  unwritten = undefined;
  setTimeout(flush, PAUSE_MS);
  history.replaceState(null, '', `#order=${orders.map((index) => index + 1)}&step=${step}`);
}

/** @param {Position} position */
export function writeAddress(position) {
  unwritten = position;
  if (!isPaused) flush();
}
