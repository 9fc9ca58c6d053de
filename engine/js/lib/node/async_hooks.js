// AsyncLocalStorage and AsyncResource. A context is the stores of all storages at one moment. It
// never changes, and async_context.h carries its number from a scheduling call to the callback.
'use strict';

const { currentContext, followContexts } = require('binding');
const host = require('host');
const { doubt, markResult } = require('members/doubt');
const { checkNew, guard, guardClass, markInstance } = require('members/guard');
const { hasContextFrames } = require('node/behaviours');
const { defineUnmodelled } = require('properties');
const { validateFunction, validateString } = require('std/validators');

const { apply } = Reflect;

/** A key of each context that derives from AsyncContext::kUnknown. */
const UNKNOWN = {};

/** @type {Map<object, unknown>[]} By number. */
const contexts = [new Map(), new Map([[UNKNOWN, true]])];

/** @param {(stores: Map<object, unknown>) => unknown} change Gets a copy of the current stores. */
function enterChanged(change) {
  followContexts(!hasContextFrames);
  host.promisesHaveHookFields = !hasContextFrames;
  const stores = new Map(contexts[currentContext()]);
  change(stores);
  currentContext(contexts.push(stores) - 1);
}

/**
 * @param {number} context
 * @param {Function} callback
 * @param {unknown} receiver
 * @param {unknown[]} args
 */
function callIn(context, callback, receiver, args) {
  const before = currentContext();
  currentContext(context);
  try {
    return apply(callback, receiver, args);
  } finally {
    currentContext(before);
  }
}

class AsyncResource {
  #context = currentContext();

  /** @param {unknown[]} args */
  constructor(...args) {
    checkNew('AsyncResource', args, 'async_hooks');
    validateString(args[0], 'type');
    markInstance(this);
  }

  /** @type {(callback: Function, receiver?: unknown, ...args: unknown[]) => unknown} */
  runInAsyncScope(callback, receiver, ...args) {
    return callIn(this.#context, callback, receiver, args);
  }

  emitDestroy() {
    return this;
  }

  /** @type {(callback: Function, receiver?: unknown) => Function} */
  bind(callback, receiver) {
    return bindTo(this.#context, callback, receiver);
  }

  /** @type {(callback: Function, type?: string, receiver?: unknown) => Function} */
  static bind(callback, _type, receiver) {
    return bindTo(currentContext(), callback, receiver);
  }
}

/**
 * @param {number} context
 * @param {Function} callback
 * @param {unknown} [receiver]
 */
function bindTo(context, callback, receiver) {
  validateFunction(callback, 'fn');
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  const bound = function (...args) {
    return callIn(context, callback, receiver === undefined ? this : receiver, args);
  };
  return markResult(
    Object.defineProperty(bound, 'length', { value: callback.length }),
    'AsyncResource#bind',
  );
}

class AsyncLocalStorage {
  #name;
  #defaultValue;

  /** @param {{name?: string, defaultValue?: unknown}[]} args */
  constructor(...args) {
    checkNew('AsyncLocalStorage', args, 'async_hooks');
    const options = hasContextFrames ? args[0] : undefined;
    this.#name = options?.name ?? '';
    this.#defaultValue = options?.defaultValue;
    markInstance(this);
  }

  get name() {
    return this.#name;
  }

  getStore() {
    const stores = contexts[currentContext()];
    if (stores.has(this)) return stores.get(this);
    if (stores.has(UNKNOWN))
      doubt('reads a store at exit or in an event of a port', 'whose context is not modelled');
    return this.#defaultValue;
  }

  /** @param {unknown} store */
  enterWith(store) {
    enterChanged((stores) => stores.set(this, store));
  }

  disable() {
    enterChanged((stores) => stores.delete(this));
  }

  /** @type {(store: unknown, callback: Function, ...args: unknown[]) => unknown} */
  run(store, callback, ...args) {
    return this.#run(store, callback, args);
  }

  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  exit(callback, ...args) {
    return this.#run(undefined, callback, args);
  }

  /** @type {(store: unknown, callback: Function, args: unknown[]) => unknown} */
  #run(store, callback, args) {
    const outer = currentContext();
    const before = contexts[outer];
    if (before.has(this) && Object.is(before.get(this), store)) return apply(callback, null, args);
    enterChanged((stores) => stores.set(this, store));
    const inner = currentContext();
    try {
      return apply(callback, null, args);
    } finally {
      // What the callback entered for other storages stays.
      if (currentContext() === inner) currentContext(outer);
      else if (before.has(this)) enterChanged((stores) => stores.set(this, before.get(this)));
      else enterChanged((stores) => stores.delete(this));
    }
  }

  /** @param {Function} callback */
  static bind(callback) {
    return bindTo(currentContext(), callback);
  }

  static snapshot() {
    /** @type {(callback: Function, ...args: unknown[]) => unknown} */
    const call = (callback, ...args) => callback(...args);
    return bindTo(currentContext(), call);
  }
}

defineUnmodelled(AsyncResource.prototype, 'AsyncResource#', 'asyncId triggerAsyncId');
guardClass(AsyncResource);
guardClass(AsyncLocalStorage);

module.exports = { AsyncLocalStorage, AsyncResource };
defineUnmodelled(
  module.exports,
  'async_hooks.',
  'createHook executionAsyncId executionAsyncResource triggerAsyncId',
);
guard(module.exports, 'async_hooks');
