// Gives QuickJS's `qjs --std -I timers.js` timers, and nothing else.
/* global os */
globalThis.setTimeout = (callback, delay) => os.setTimeout(callback, Math.max(delay || 0, 1));
globalThis.clearTimeout = os.clearTimeout;
