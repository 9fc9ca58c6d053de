// The static functions of `events`, which take an EventEmitter or an EventTarget.
'use strict';

const { listedFunctions, markIfOwn, markResult, unverified } = require('members/doubt');
const { AbortError, codes } = require('std/errors');
const profile = require('std/profile');
const { validateAbortSignal, validateFunction, validateObject } = require('std/validators');

/** @typedef {string | symbol} EventName */

/** @type {(value: unknown, done: boolean) => object} */
const step = (value, done) => (profile.putsDoneFirst ? { done, value } : { value, done });

/** Listeners that come and go together. */
class Subscriptions {
  /** @type {(() => void)[]} */
  #removers = [];

  /**
   * @param {any} source
   * @param {EventName} name
   * @param {(...args: any[]) => void} listener
   * @param {'on' | 'once'} [method]
   */
  add(source, name, listener, method = 'on') {
    if (typeof source?.on === 'function') {
      source[method](name, markResult(listener, 'waiting for an event'));
      this.#removers.push(() => {
        if (source._events?.removeListener || !listedFunctions.has(source.removeListener))
          unverified('may hear in which order a wait for an event removes its listeners');
        source.removeListener(name, listener);
      });
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener);
      this.#removers.push(() => source.removeEventListener(name, listener));
    } else {
      throw codes.ERR_INVALID_ARG_TYPE('emitter', 'EventEmitter', source);
    }
  }

  /**
   * Listens for the two ways in which a wait for `name` fails.
   * @param {any} source
   * @param {EventName} name
   * @param {AbortSignal | undefined} signal
   * @param {(error: unknown) => void} fail
   * @param {'on' | 'once'} method
   */
  addFailures(source, name, signal, fail, method) {
    if (name !== 'error' && typeof source.on === 'function')
      this.add(source, 'error', fail, method);
    if (signal)
      this.add(signal, 'abort', () => fail(new AbortError(undefined, { cause: signal.reason })));
  }

  clear() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

/**
 * @param {{signal?: AbortSignal}} options
 * @returns {AbortSignal | undefined} A signal that has not yet been aborted.
 */
function liveSignalOf(options) {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw new AbortError(undefined, { cause: signal.reason });
  return signal;
}

/**
 * @param {unknown} source
 * @param {EventName} name
 * @param {{signal?: AbortSignal}} [options]
 */
function nextEvent(source, name, options = {}) {
  const signal = liveSignalOf(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    const succeed = (/** @type {unknown[]} */ ...args) => {
      subscriptions.clear();
      resolve(args);
    };
    subscriptions.add(source, name, succeed, 'once');
    const fail = (/** @type {unknown} */ error) => {
      subscriptions.clear();
      reject(error);
    };
    subscriptions.addFailures(source, name, signal, fail, 'once');
  });
}

/** @type {typeof nextEvent} */
const once = profile.onceIsAsync ? async (...args) => nextEvent(...args) : nextEvent;

const AsyncIteratorPrototype = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype,
);

/**
 * An async iterator over events. Not a generator, whose every step would cost more promise jobs.
 * @param {unknown} source
 * @param {EventName} name
 * @param {{signal?: AbortSignal, close?: EventName[]}} [options]
 */
function on(source, name, options = {}) {
  const signal = liveSignalOf(options);
  const subscriptions = new Subscriptions();
  /** @type {(() => Promise<unknown>)[]} What arrived before anyone asked. */
  const backlog = [];
  /** @type {{resolve(result: unknown): void, reject(error: unknown): void}[]} */
  const readers = [];
  let closed = false;

  function close() {
    closed = true;
    subscriptions.clear();
    const end = step(undefined, true);
    for (const reader of readers.splice(0)) reader.resolve(end);
    return Promise.resolve(end);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift()?.reject(error);
    else backlog.push(() => Promise.reject(error));
    close();
  }

  subscriptions.add(source, name, (...value) => {
    if (readers.length > 0) readers.shift()?.resolve(step(value, false));
    else backlog.push(() => Promise.resolve(step(value, false)));
  });
  subscriptions.addFailures(source, name, signal, fail, 'on');
  for (const closing of options.close ?? []) subscriptions.add(source, closing, close);

  const iterator = {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (backlog.length > 0) return backlog.shift()?.();
      if (closed) return close();
      return new Promise((resolve, reject) => readers.push({ resolve, reject }));
    },
    return: () => close(),
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error))
        throw codes.ERR_INVALID_ARG_TYPE('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
  return markResult(iterator, 'events.on', [Symbol.for('nodejs.watermarkData')]);
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} listener
 */
function addAbortListener(signal, listener) {
  validateAbortSignal(signal ?? null, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) require('binding').queueMicrotask(() => listener());
  else require('std/event_target').listenDespiteStop(signal, 'abort', listener);
  const disposable = {
    __proto__: null,
    [Symbol.dispose ?? Symbol.for('nodejs.dispose')]: () =>
      signal.removeEventListener('abort', listener),
  };
  return markResult(disposable, 'events.addAbortListener');
}

/**
 * @param {any} source
 * @param {EventName} name
 * @returns {unknown[]}
 */
function getEventListeners(source, name) {
  if (typeof source?.listeners === 'function') return source.listeners(name);
  const { EventTarget, listenersOf } = require('std/event_target');
  if (source instanceof EventTarget)
    return listenersOf(source, String(name)).map((each) => markIfOwn(each, 'a call with a signal'));
  throw codes.ERR_INVALID_ARG_TYPE('emitter', ['EventEmitter', 'EventTarget'], source);
}

/**
 * @param {any} source
 * @param {EventName} name
 */
const listenerCount = (source, name) =>
  source?.listenerCount?.(name) ?? getEventListeners(source, name).length;

module.exports = {
  addAbortListener,
  getEventListeners,
  listenerCount,
  on,
  once,
};
