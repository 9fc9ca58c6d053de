// The `events` module.
'use strict';

const { checkNew, guardClass, markInstance } = require('members/guard');

/** @typedef {string | symbol} EventName */
/** @typedef {Function & {listener?: Function}} Listener */
/** @typedef {Listener[] & {warned?: boolean}} ListenerList */

const captures = Symbol('kCapture');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');

// Every script loads this file, for `process`, so it loads nothing until it must.
const validators = () => require('std/validators');

/** @param {unknown} listener */
function validateListener(listener) {
  if (typeof listener !== 'function') validators().validateFunction(listener, 'listener');
}

/**
 * A function, not a class: old code calls it on `this`, or inherits from it and never calls it.
 * @this {any}
 * @param {{captureRejections?: boolean}} [options]
 */
function EventEmitter(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    forgetListeners(this);
    markInstance(this);
  }
  this._maxListeners ||= undefined;
  if (options?.captureRejections) {
    checkNew('EventEmitter', [{ captureRejections: options.captureRejections }], 'EventEmitter');
    validators().validateBoolean(options.captureRejections, 'options.captureRejections');
  }
  this[captures] = options?.captureRejections || EventEmitter.captureRejections;
}

/**
 * @param {any} emitter
 * @param {EventName} name
 * @returns {ListenerList}
 */
function listenersOf(emitter, name) {
  const stored = emitter._events?.[name];
  return typeof stored === 'function' ? [stored] : (stored ?? []);
}

/** @param {any} emitter */
function forgetListeners(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/**
 * A lone listener is stored bare, as scripts that look into an emitter expect.
 * @param {any} emitter
 * @param {EventName} name
 * @param {ListenerList} list
 */
function storeListeners(emitter, name, list) {
  if (emitter._events === undefined) forgetListeners(emitter);
  emitter._eventsCount += Math.sign(list.length) - Number(emitter._events[name] !== undefined);
  if (list.length === 0) delete emitter._events[name];
  else emitter._events[name] = list.length === 1 ? list[0] : list;
}

/**
 * @param {any} emitter
 * @param {EventName} name
 * @param {ListenerList} list
 */
function warnOfLeak(emitter, name, list) {
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit === 0 || list.length <= limit || list.warned) return;
  list.warned = true;
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${list.length} ${String(name)} listeners added to ` +
      `[${emitter.constructor.name}]. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  const details = { name: 'MaxListenersExceededWarning', emitter, type: name, count: list.length };
  const { doubtWarning, process } = require('host');
  doubtWarning('too many listeners');
  process.emitWarning(Object.assign(warning, details));
}

/**
 * @param {any} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function add(emitter, name, listener, first) {
  validateListener(listener);
  if (emitter._events?.newListener)
    emitter.emit('newListener', name, listener.listener ?? listener);
  const list = listenersOf(emitter, name);
  if (first) list.unshift(listener);
  else list.push(listener);
  storeListeners(emitter, name, list);
  warnOfLeak(emitter, name, list);
  return emitter;
}

/**
 * @param {any} emitter
 * @param {EventName} name
 * @param {Listener} listener
 */
function wrapOnce(emitter, name, listener) {
  validateListener(listener);
  let fired = false;
  /** @param {unknown[]} args */
  function onceWrapper(...args) {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  }
  // Bound, as Node's is.
  const wrapper = Object.assign(onceWrapper.bind(undefined), { listener });
  return wrapper;
}

/**
 * Reports a listener's rejected promise on the tick after it rejects.
 * @param {any} emitter
 * @param {any} result
 * @param {EventName} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, result, name, args) {
  if (typeof result?.then !== 'function') return;
  /** @param {unknown} error */
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, name, ...args);
      return;
    }
    // A rejecting error listener would otherwise be called without end.
    emitter[captures] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[captures] = true;
    }
  };
  result.then(undefined, (/** @type {unknown} */ error) => require('host').nextTick(report, error));
}

/** @param {unknown} context */
function unhandledError(context) {
  if (context instanceof Error) return context;
  const { asVerified, codes } = require('std/errors');
  const create = () => codes.ERR_UNHANDLED_ERROR(context);
  const isPlain = typeof context === 'string' && !require('std/profile').codeInErrorName;
  return Object.assign(isPlain ? asVerified(create) : create(), { context });
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const methods = {
  setMaxListeners(limit) {
    validators().validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const listeners = listenersOf(this, name);
    if (name === 'error' && listeners.length === 0) throw unhandledError(args[0]);
    // An emit in progress keeps the listeners that it began with.
    for (const listener of listeners.length > 1 ? listeners.slice() : listeners) {
      const result = listener.apply(this, args);
      if (this[captures]) captureRejection(this, result, name, args);
    }
    return listeners.length > 0;
  },
  addListener(name, listener) {
    return add(this, name, listener, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  once(name, listener) {
    this.on(name, wrapOnce(this, name, listener));
    return this;
  },
  prependOnceListener(name, listener) {
    this.prependListener(name, wrapOnce(this, name, listener));
    return this;
  },
  removeListener(name, listener) {
    validateListener(listener);
    const listeners = listenersOf(this, name);
    const index = listeners
      .map((each) => each === listener || each.listener === listener)
      .lastIndexOf(true);
    if (index < 0) return this;
    const isAlone = listeners.length === 1;
    listeners.splice(index, 1);
    storeListeners(this, name, listeners);
    if (!this._events.removeListener) return this;
    // From Node 14 on, the wrapper of a `once` listener is unwrapped only if it was alone.
    const unwraps = isAlone || require('host').nodeMajor < 14;
    this.emit('removeListener', name, (unwraps && listener.listener) || listener);
    return this;
  },
  removeAllListeners(...names) {
    const isHeard = Boolean(this._events?.removeListener);
    if (names.length === 0) {
      // Those who listen for removals go last, so that they hear of the rest.
      for (const name of isHeard ? Reflect.ownKeys(this._events) : [])
        if (name !== 'removeListener') this.removeAllListeners(name);
      if (isHeard) this.removeAllListeners('removeListener');
      forgetListeners(this);
      return this;
    }
    const [name] = names;
    if (!isHeard) storeListeners(this, name, []);
    for (const listener of [...listenersOf(this, name)].reverse())
      this.removeListener(name, listener);
    return this;
  },
  listeners(name) {
    return listenersOf(this, name).map((each) => each.listener ?? each);
  },
  rawListeners(name) {
    return [...listenersOf(this, name)];
  },
  listenerCount(name, listener) {
    const listeners = listenersOf(this, name);
    if (!listener) return listeners.length;
    return listeners.filter((each) => each === listener || each.listener === listener).length;
  },
  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
};
Object.assign(EventEmitter.prototype, methods, {
  on: methods.addListener,
  off: methods.removeListener,
});

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.captureRejections = false;
EventEmitter.captureRejectionSymbol = captureRejectionSymbol;
EventEmitter.defaultMaxListeners = 10;
EventEmitter.errorMonitor = errorMonitor;

/** @param {any} source */
EventEmitter.getMaxListeners = (source) =>
  source.getMaxListeners?.() ?? EventEmitter.defaultMaxListeners;

/**
 * An EventTarget never warns of a leak here, so it has no limit to set.
 * @param {number} limit
 * @param {any[]} sources
 */
EventEmitter.setMaxListeners = (limit = EventEmitter.defaultMaxListeners, ...sources) => {
  validators().validateNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) source.setMaxListeners?.(limit);
};

for (const name of ['addAbortListener', 'getEventListeners', 'listenerCount', 'on', 'once']) {
  const forward = (/** @type {unknown[]} */ ...args) =>
    Reflect.get(require('std/events/helpers'), name)(...args);
  Object.assign(EventEmitter, { [name]: Object.defineProperty(forward, 'name', { value: name }) });
}

guardClass(EventEmitter);

module.exports = EventEmitter;
