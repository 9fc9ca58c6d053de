// Makes the global object that of this Node.
'use strict';

const binding = require('binding');
const { performance } = require('clocks');
const { createConsole } = require('console');
const { intercept } = require('engine_gaps');
const host = require('host');
const { unverified } = require('members/doubt');
const { guard } = require('members/guard');
const behaviours = require('node/behaviours');
const process = require('node/process');
const { print } = require('node/stdio');
const { timers } = require('node/timers');
const { define, defineLazy, defineUnmodelled } = require('properties');
const { warnings } = require('source_features');

/** @type {any} */
const global = globalThis;

const console = createConsole(
  (text) => print(process.stdout, text),
  (text) => print(process.stderr, text),
);

defineLazy(console, 'table', () => require('node/console_table').tableOf(console), true);
define(global, 'console', console);
define(global, 'process', process);
Object.assign(global, { global, queueMicrotask: binding.queueMicrotask, performance });
Object.assign(global, timers);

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
// Every other class that this Node has.
for (const name of binding.recordedNames(host.recording, 'globalThis', host.nodeMajor)) {
  if (!/^[A-Z]/.test(name) || name in global) continue;
  const [type] = String(
    binding.describeMember(host.recording, 'globalThis', host.nodeMajor, name),
  ).split(' ');
  if (type === 'function' || type === 'object') defineUnmodelled(global, '', name, type);
}
defineUnmodelled(Array, 'Array.', 'fromAsync');
for (const [name, symbol] of Object.entries(require('node/dispose_symbols')))
  define(Symbol, name, symbol);

warnings.deletedTimerField = 'the script seems to delete a field of a timer, which is not modelled';

for (const feature of behaviours.lacksLanguage) {
  warnings[feature] = `the script seems to use ${feature}, which ${binding.profile} does not have`;
}
require('node/old_promises');

if (host.nodeMajor < 10) {
  for (const name of ['trimLeft', 'trimRight'])
    Object.defineProperty(Reflect.get(String.prototype, name), 'name', { value: name });
}

if (host.nodeMajor < 12) {
  intercept(JSON, 'stringify', (method, receiver, args) => {
    const text = Reflect.apply(method, receiver, args);
    if (/\\ud[89a-f]/.test(text)) unverified('writes half a surrogate pair as JSON');
    return text;
  });
}

guard(console, 'console');
guard(performance, 'performance');
guard(global, 'globalThis');

module.exports = { console };
