// Makes the global object that of this Node.
'use strict';

const binding = require('binding');
const { performance } = require('clocks');
const { createConsole } = require('console');
const behaviours = require('node/behaviours');
const process = require('node/process');
const { timers } = require('node/timers');
const { define, defineLazy, defineUnmodelled } = require('properties');
const { warnings } = require('source_features');

/** @type {any} */
const global = globalThis;

const console = createConsole(
  (text) => void process.stdout.write(text),
  (text) => void process.stderr.write(text),
);

define(global, 'console', console);
define(global, 'process', process);
Object.assign(global, { global, queueMicrotask: binding.queueMicrotask, performance });
for (const name of Object.keys(timers)) {
  if (/^(set|clear)/.test(name)) global[name] = Reflect.get(timers, name);
}

/** The globals that each library module gives. */
const LAZY = {
  'std/abort': ['AbortController', 'AbortSignal'],
  'std/buffer': ['Buffer', 'atob', 'btoa'],
  'std/dom_exception': ['DOMException'],
  'std/event_target': ['CustomEvent', 'Event', 'EventTarget'],
  'std/structured_clone': ['structuredClone'],
  'std/text': ['TextDecoder', 'TextEncoder'],
  'node/message_channel': ['MessageChannel', 'MessagePort'],
  'node/url': ['URL'],
};
for (const [library, names] of Object.entries(LAZY)) {
  for (const name of names) defineLazy(global, name, () => require(library)[name]);
}

defineUnmodelled(
  global,
  '',
  `fetch Blob BroadcastChannel File FormData Headers MessageEvent PerformanceObserver ReadableStream
   Request Response TransformStream URLSearchParams WebSocket WritableStream`,
);
defineUnmodelled(global, '', 'Atomics Intl WebAssembly crypto navigator', 'object');
defineUnmodelled(Array, 'Array.', 'fromAsync');
define(Symbol, 'dispose', Symbol.for('nodejs.dispose'));
define(Symbol, 'asyncDispose', Symbol.for('nodejs.asyncDispose'));

for (const feature of behaviours.lacksLanguage) {
  warnings[feature] = `the script seems to use ${feature}, which ${binding.profile} does not have`;
}
require('node/old_promises');

for (const name of behaviours.lacks) {
  const keys = name.split('.');
  const last = String(keys.pop());
  delete keys.reduce((owner, key) => owner?.[key], global)?.[last];
}

module.exports = { console };
