// Sets up a window, and gives the hooks that page_guest.cc calls. It runs once for many scripts,
// before any of them is known.
'use strict';

const binding = require('binding');
require('stack_traces');
const { performance, rewriting } = require('clocks');
const { createConsole } = require('console');
const { writeOutput } = require('output');
const { define, defineLazy, defineMachineFacts, defineUnmodelled } = require('properties');
const { EventTarget, classes, defineHandlers, report } = require('browser/events');
const { USER_EVENTS, document, userEventTask } = require('browser/document');
const { ORIGIN, location } = require('browser/location');
const { nextStep, runAtOnce } = require('browser/steps');
const timers = require('browser/timers');

// A browser's console has no text form of objects, so they print as in a recent Node.
Object.assign(require('host'), { nodeMajor: 24 });
Object.assign(rewriting, { importer: () => () => binding.unsupported('import() in a page') });

/** @type {any} */
const window = globalThis;
const reportError = (/** @type {unknown} */ error) => runAtOnce(report(error, true));
const console = createConsole(
  (text) => writeOutput(1, text),
  (text) => writeOutput(2, text),
);

Object.setPrototypeOf(window, EventTarget.prototype);
Object.assign(window, timers.globals, {
  window,
  self: window,
  document,
  location,
  performance,
  reportError,
});
defineMachineFacts(window, 'window', {
  devicePixelRatio: 1,
  innerHeight: 600,
  innerWidth: 800,
  origin: ORIGIN,
  scrollX: 0,
  scrollY: 0,
});
Object.assign(window, { parent: window, top: window });
window.queueMicrotask = binding.queueMicrotask;
for (const [name, value] of Object.entries({ ...classes, console })) define(window, name, value);
defineHandlers(
  window,
  `${USER_EVENTS} error hashchange load message pageshow rejectionhandled unhandledrejection`,
);

/** The globals that each library module gives. */
const LAZY = {
  'browser/abort': ['AbortController', 'AbortSignal'],
  'browser/messages': ['MessageChannel', 'MessagePort', 'postMessage'],
  'browser/network': ['XMLHttpRequest', 'fetch'],
  'std/buffer': ['atob', 'btoa'],
  'std/dom_exception': ['DOMException'],
  'std/structured_clone': ['structuredClone'],
  'std/text': ['TextDecoder', 'TextEncoder'],
};
for (const [library, names] of Object.entries(LAZY)) {
  for (const name of names) defineLazy(window, name, () => require(library)[name]);
}

defineUnmodelled(
  window,
  '',
  `alert cancelIdleCallback confirm getComputedStyle matchMedia prompt requestIdleCallback Audio Blob
   BroadcastChannel Element EventSource File FileReader FormData Headers HTMLElement Image
   IntersectionObserver KeyboardEvent MutationObserver Node PerformanceObserver PointerEvent
   ReadableStream Request ResizeObserver Response SharedWorker TransformStream URL URLSearchParams
   WebSocket Worker WritableStream`,
);
defineUnmodelled(
  window,
  '',
  `Atomics Intl WebAssembly caches crypto customElements history indexedDB localStorage navigator
   scheduler screen sessionStorage`,
  'object',
);
defineUnmodelled(Array, 'Array.', 'fromAsync');

module.exports = {
  ...require('hooks'),
  ...require('browser/errors').hooks,
  nextStep,
  userEventTask,
  // Only the main script and microtasks come here, and no microtask runs before their report.
  noteThrow: reportError,
  threwRejection: () => false,
  refuseMicrotask: (/** @type {unknown} */ callback) =>
    timers.requireFunction('queueMicrotask', callback),
};
