// What the page calls the engine's phases and kinds of callback.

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
  return ownName(callback) || (callback.line ? `line ${callback.line}` : kindName(callback.kind));
}

/**
 * Such as `timeout “retry” from line 3`.
 * @param {Callback} callback
 */
export function describe(callback) {
  const name = ownName(callback);
  const line = callback.line ? ` from line ${callback.line}` : '';
  return `${kindName(callback.kind)}${name && ` “${name}”`}${line}`;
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
