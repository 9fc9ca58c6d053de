// Sets up a window, and gives the hooks that page_guest.cc calls. It runs once for many scripts,
// before any of them is known.
'use strict';

const binding = require('binding');
require('stack_traces');
// A browser's console has no text form of objects, so they print as in a recent Node.
Object.assign(require('host'), {
  nodeMajor: 24,
  recording: 'browser/recorded_members',
  verified: require('browser/verified'),
});
const { performance, rewriting } = require('clocks');
const { createConsole } = require('console');
const { doubt, unverified } = require('members/doubt');
const { guard } = require('members/guard');
const { writeOutput } = require('output');
const { define, defineLazy, defineMachineFacts, defineUnmodelled } = require('properties');
const { document, userEventTask } = require('browser/document');
const { classes } = require('browser/event_classes');
const { EventTarget, report } = require('browser/events');
const { defineHandlers } = require('browser/handlers');
const { defineRefused } = require('browser/interfaces');
const { ORIGIN, location } = require('browser/location');
const { namedElements, prepareDeclarations } = require('browser/named_globals');
const { nextStep, runAtOnce } = require('browser/steps');
const timers = require('browser/timers');
const { USER_EVENTS } = require('browser/verified');

Object.assign(rewriting, { importer: () => () => binding.unsupported('import() in a page') });

/** @type {any} */
const window = globalThis;
const reportError = (/** @type {unknown} */ error) => runAtOnce(report(error, true));
const console = createConsole(
  (text) => {
    if (text.includes(ORIGIN)) doubt("prints the page's address", 'which depends on the server');
    writeOutput(1, text);
  },
  (text) => writeOutput(2, text),
);

Object.setPrototypeOf(window, Object.setPrototypeOf(namedElements, EventTarget.prototype));
define(
  Object.setPrototypeOf(performance, EventTarget.prototype),
  Symbol.toStringTag,
  'Performance',
);
Object.assign(window, timers.globals, { parent: window, self: window, performance, reportError });
// No declaration or assignment replaces these.
for (const [name, value] of Object.entries({ document, location, top: window, window })) {
  const set = () => unverified(`writes ${name}`);
  Object.defineProperty(window, name, { get: () => value, set, enumerable: true });
}
define(window, Symbol.toStringTag, 'Window');
defineMachineFacts(window, 'window', {
  devicePixelRatio: 1,
  innerHeight: 600,
  innerWidth: 800,
  origin: ORIGIN,
  scrollX: 0,
  scrollY: 0,
});
window.queueMicrotask = binding.queueMicrotask;
for (const [name, value] of Object.entries({ ...classes, EventTarget, console }))
  define(window, name, value);
defineHandlers(
  window,
  `${USER_EVENTS} error hashchange load message pageshow rejectionhandled unhandledrejection`,
);

/** The globals that each library module gives. */
const LAZY = {
  'browser/abort': ['AbortController', 'AbortSignal'],
  'browser/fetch': ['fetch'],
  'browser/messages': ['MessageChannel', 'MessagePort', 'postMessage'],
  'browser/xml_http_request': ['XMLHttpRequest'],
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
   IntersectionObserver MutationObserver Node PerformanceObserver
   ReadableStream Request ResizeObserver Response SharedWorker TransformStream URL URLSearchParams
   WebSocket Worker WritableStream`,
);
defineRefused(
  window,
  '',
  `Atomics Intl WebAssembly caches crypto customElements history indexedDB localStorage navigator
   scheduler screen sessionStorage`,
  'object',
);
defineUnmodelled(Array, 'Array.', 'fromAsync');
// It needs SharedArrayBuffer, which a page is about to lose.
require('std/class_name');
guard(console, 'console');
guard(performance, 'performance');
guard(window, 'globalThis');
require('members/language').matchLanguage();

module.exports = {
  ...require('hooks'),
  ...require('browser/rejections').hooks,
  nextStep,
  prepareDeclarations,
  /** @param {string[]} names Earlier runs needed these, so later ones start with them built. */
  runEarly: (names) => names.filter((name) => name in LAZY).forEach((name) => require(name)),
  userEventTask,
  // Only the main script and microtasks come here, and no microtask runs before their report.
  noteThrow: reportError,
  threwRejection: () => false,
  refuseMicrotask: (/** @type {unknown} */ callback) =>
    timers.requireFunction('queueMicrotask', callback),
};
