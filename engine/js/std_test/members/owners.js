// How a script gets each of Node's objects that the library imitates: the object itself, or for a
// name that ends with "#" a fresh instance in an interesting state. A function throws if this Node
// has no such thing. The generator of scripts copies these functions as text, so they use only the
// globals and their argument `t` (see trial.js).
'use strict';

const ownersOf = (names, get) => Object.assign({}, ...names.map((name) => ({ [name]: get(name) })));
const fromText = (text) => Object.assign((t) => t.find(text), { text: `(t) => t.find('${text}')` });

const MODULES =
  `assert async_hooks buffer fs module os path perf_hooks timers timers/promises url util
  worker_threads`.split(/\s+/);
const GLOBALS = `AbortController AbortSignal Buffer CustomEvent DOMException Event EventTarget
  console process process.hrtime process.stderr process.stdout setImmediate setTimeout`.split(
  /\s+/,
);

module.exports = {
  ...ownersOf(MODULES, (name) => fromText(`module:${name}`)),
  ...ownersOf(GLOBALS, fromText),
  ...ownersOf(
    [
      'assert.strict',
      'fs.constants',
      'fs.exists',
      'fs.promises',
      'util.inspect',
      'util.promisify',
      'util.types',
    ],
    (name) => fromText(`module:${name}`),
  ),
  AsyncLocalStorage: fromText('module:async_hooks.AsyncLocalStorage'),
  AsyncResource: fromText('module:async_hooks.AsyncResource'),
  EventEmitter: fromText('module:events'),
  // The modules had these before they were globals.
  MessageChannel: fromText('module:worker_threads.MessageChannel'),
  MessagePort: fromText('module:worker_threads.MessagePort'),
  TextDecoder: fromText('module:util.TextDecoder'),
  TextEncoder: fromText('module:util.TextEncoder'),
  URL: fromText('module:url.URL'),
  performance: fromText('module:perf_hooks.performance'),
  globalThis: () => global,
  require: () => require,
  'require.resolve': () => require.resolve,
  'Module#': () => module,
  'Scheduler#': fromText('module:timers/promises.scheduler'),

  'Timeout#': (t) => {
    const timer = setTimeout(t.callback('timeout'), 1, 'argument');
    t.last(() => (t.log(timer._destroyed), clearTimeout(timer)));
    return timer;
  },
  'Immediate#': (t) => setImmediate(t.callback('immediate'), 'argument'),
  'AsyncLocalStorage#': (t) => {
    const storage = new (require('async_hooks').AsyncLocalStorage)();
    storage.run('earlier', () => t.next(() => t.log(storage.getStore())));
    return storage;
  },
  'AsyncResource#': () => new (require('async_hooks').AsyncResource)('task'),
  'EventEmitter#': (t) => {
    const emitter = new (require('events'))();
    emitter.on('a', t.shared).once('a', t.callback('once')).on('b', t.shared).on('a', t.shared);
    emitter.on('removeListener', t.callback('removed')).on('newListener', t.callback('added'));
    t.next(() => t.log(emitter.emit('a', 1), emitter.emit('c'), emitter.eventNames()));
    return emitter;
  },
  'EventTarget#': (t) => {
    const target = new EventTarget();
    target.addEventListener('a', t.shared);
    t.next(() => t.log(target.dispatchEvent(new Event('a')), target.dispatchEvent(new Event('a'))));
    return target;
  },
  'Event#': (t) => {
    const event = new Event('a', { cancelable: true });
    const target = new EventTarget();
    target.addEventListener('a', () => t.log(event.target === target, event.eventPhase));
    t.next(() => t.log(target.dispatchEvent(event), event.defaultPrevented, event.cancelBubble));
    return event;
  },
  'CustomEvent#': () => new CustomEvent('a', { detail: [1] }),
  'AbortController#': (t) => {
    const controller = new AbortController();
    controller.signal.addEventListener('abort', () => t.log(controller.signal.reason));
    return controller;
  },
  'AbortSignal#': (t) => {
    const controller = new AbortController();
    t.next(() => controller.abort());
    return controller.signal;
  },
  'DOMException#': () => {
    if (global.DOMException) return new DOMException('text', 'AbortError');
    // Node 16 has the class, but not yet the global.
    const { btoa } = require('buffer');
    try {
      return btoa && btoa('\u0100');
    } catch (error) {
      return error;
    }
  },
  'AssertionError#': () => {
    try {
      require('assert').strictEqual(1, 2);
    } catch (error) {
      return error;
    }
  },
  'MessageChannel#': () => new (require('worker_threads').MessageChannel)(),
  'MessagePort#': (t) => {
    const { port1, port2 } = new (require('worker_threads').MessageChannel)();
    port1.on('message', t.shared);
    port2.on('message', t.callback('other end'));
    t.next(() => port2.postMessage('sent'));
    t.last(() => port2.close());
    return port1;
  },
  'MessageEvent#': () =>
    new Promise((resolve) => {
      const { port1, port2 } = new (require('worker_threads').MessageChannel)();
      port1.onmessage = (event) => (resolve(event), port1.close());
      port2.postMessage([1]);
    }),
  'Buffer#': () => Buffer.from('key: é\u00ff value key'),
  'TextEncoder#': () => new (require('util').TextEncoder)(),
  'TextDecoder#': () => new (require('util').TextDecoder)(),
  'URL#': () => new (require('url').URL)('file:///a/b.txt'),
  'Stats#': (t) => require('fs').statSync(t.file('full')),
  'FileHandle#': (t) =>
    require('fs')
      .promises.open(t.file('full'), 'r+')
      .then((handle) => (t.last(() => handle.close()), handle)),
};
