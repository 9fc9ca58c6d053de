// Async generators with V8's microtasks. QuickJS's own take others in `yield*`, and forget calls
// that wait in the queue when they end. source/async_syntax.cc turns the body of each into a plain
// generator, which the function hands to `adopt` as it starts, and a Driver runs that.
'use strict';

const { classId } = require('binding');
const { define } = require('properties');
const { delegationAwaitsValues, delegationMisroutesRejection } = require('std/profile');

const { apply } = Reflect;
const EnginePromise = Promise;
const prototype = Object.getPrototypeOf(async function* () {}).prototype;
const ASYNC_GENERATOR = classId((async function* () {})());
/** @type {Record<Mode, Function>} */
const engine = { next: prototype.next, return: prototype.return, throw: prototype.throw };
const plain = Object.getPrototypeOf(function* () {}).prototype;
/** @type {Record<Mode, Function>} */
const resumers = { next: plain.next, return: plain.return, throw: plain.throw };

/** @typedef {'next' | 'return' | 'throw'} Mode */
/** @typedef {(mode: Mode, value: any) => void} Step */

/** What a rewritten body yields where the source has `await` or `yield*`. */
class Signal {
  #isSignal = true;
  /** @param {any} value Unlike `instanceof`, this runs no trap of a script's. */
  static is = (value) => Object(value) === value && #isSignal in value;

  /**
   * @param {unknown} value
   * @param {boolean} delegates
   */
  constructor(value, delegates) {
    this.value = value;
    this.delegates = delegates;
  }
}

/**
 * @param {Generator | undefined} _waiter A trace shows its place, which it finds in this argument.
 * @param {unknown} value
 * @param {Step} step Gets "next" and the result, or "throw" and the reason. It must not throw.
 */
async function wait(_waiter, value, step) {
  /** @type {Mode} */
  let mode = 'next';
  try {
    value = await value;
  } catch (error) {
    mode = 'throw';
    value = error;
  }
  step(mode, value);
}

class Driver {
  /** @type {Generator | undefined} Nothing once it has ended. */
  #body;
  /** @type {{mode: Mode, value: unknown, resolve: Function, reject: Function}[]} */
  #queue = [];
  #isBusy = false;
  /** @type {{iterator: any, next: Function} | undefined} Of the `yield*` that it is in. */
  #inner;

  /** @param {Generator} [body] */
  constructor(body) {
    this.#body = body;
  }

  /** @type {(mode: Mode, value: unknown) => Promise<unknown>} */
  ask(mode, value) {
    const promise = new EnginePromise((resolve, reject) => {
      this.#queue.push({ mode, value, resolve, reject });
    });
    this.#serve();
    return promise;
  }

  #serve() {
    while (!this.#isBusy && this.#queue.length > 0) {
      const { mode, value } = this.#queue[0];
      this.#isBusy = true;
      if (mode === 'return') this.#awaitReturn(value);
      else if (this.#body !== undefined) this.#resume(mode, value);
      else this.#answer(mode, mode === 'throw' ? value : undefined, true);
    }
  }

  /** @type {(mode: Mode, value: unknown, done: boolean) => void} Settles the oldest request. */
  #answer(mode, value, done) {
    const request = this.#queue.shift();
    this.#isBusy = false;
    if (mode === 'throw') request?.reject(value);
    else request?.resolve({ value, done });
  }

  /** @type {(value: unknown, step: Step) => void} */
  #wait(value, step) {
    wait(this.#body, value, (mode, result) => {
      step(mode, result);
      this.#serve();
    });
  }

  /** @param {unknown} promised */
  #awaitReturn(promised) {
    this.#wait(promised, (mode, value) => {
      if (this.#body === undefined) this.#answer(mode, value, true);
      else if (mode === 'next') this.#resume('return', value);
      else this.#resume(this.#inner && delegationMisroutesRejection ? 'next' : 'throw', value);
    });
  }

  /** @type {Step} */
  #resume(mode, value) {
    if (this.#inner !== undefined) return this.#delegate(mode, value);
    let result;
    try {
      result = apply(resumers[mode], this.#body, [value]);
    } catch (error) {
      this.#body = undefined;
      return this.#answer('throw', error, true);
    }
    if (result.done) {
      this.#body = undefined;
      this.#answer('next', result.value, true);
    } else if (!Signal.is(result.value)) this.#yieldAwaited(result.value);
    else if (result.value.delegates) this.#startDelegating(result.value.value);
    else this.#wait(result.value.value, (mode, value) => this.#resume(mode, value));
  }

  /** @param {unknown} promised */
  #yieldAwaited(promised) {
    this.#wait(promised, (mode, value) =>
      mode === 'next' ? this.#answer(mode, value, false) : this.#resume(mode, value),
    );
  }

  /** @param {unknown} iterable */
  #startDelegating(iterable) {
    try {
      const iterator = require('for_await').startIterator(iterable);
      this.#inner = { iterator, next: iterator.next };
    } catch (error) {
      return this.#resume('throw', error);
    }
    this.#delegate('next', undefined);
  }

  /** @type {Step} */
  #endDelegating(mode, value) {
    this.#inner = undefined;
    this.#resume(mode, value);
  }

  /** @type {Step} */
  #delegate(mode, value) {
    const { isAbsent, typeError } = require('for_await');
    const { iterator, next } = /** @type {{iterator: any, next: Function}} */ (this.#inner);
    const fail = () =>
      this.#endDelegating('throw', typeError("The iterator does not provide a 'throw' method"));
    let result;
    /** @type {Step | undefined} */
    let step = (outcome, awaited) => this.#takeDelegated(mode, outcome, awaited);
    try {
      const method = mode === 'next' ? next : iterator[mode];
      if (mode === 'next' || !isAbsent(method)) result = apply(method, iterator, [value]);
      else if (mode === 'return') {
        result = value;
        step = (outcome, awaited) =>
          this.#endDelegating(outcome === 'next' ? 'return' : outcome, awaited);
      } else if (isAbsent(iterator.return)) step = undefined;
      else {
        result = iterator.return();
        step = (outcome, error) =>
          outcome === 'next' ? fail() : this.#endDelegating(outcome, error);
      }
    } catch (error) {
      return this.#endDelegating('throw', error);
    }
    if (step === undefined) fail();
    else this.#wait(result, step);
  }

  /** @type {(asked: Mode, outcome: Mode, result: any) => void} */
  #takeDelegated(asked, outcome, result) {
    let done, value;
    try {
      if (outcome === 'throw') throw result;
      ({ done, value } = require('for_await').check(result));
    } catch (error) {
      return this.#endDelegating('throw', error);
    }
    if (done) this.#endDelegating(asked === 'return' ? 'return' : 'next', value);
    else if (delegationAwaitsValues) this.#yieldAwaited(value);
    else this.#answer('next', value, false);
  }
}

/** @type {WeakMap<object, Driver | null>} Null for a generator whose source was not rewritten. */
const drivers = new WeakMap();
/** @type {Generator | undefined} */
let adopted;

/** @type {(generator: any, mode: Mode, value: unknown) => unknown} */
function ask(generator, mode, value) {
  let driver = classId(generator) === ASYNC_GENERATOR ? drivers.get(generator) : null;
  if (driver === undefined) {
    if (mode === 'next') {
      drivers.set(generator, null);
      const first = apply(engine.next, generator, [value]);
      if (adopted === undefined) return first;
    }
    // Any other first call ends a generator before its body starts.
    drivers.set(generator, (driver = new Driver(adopted)));
    adopted = undefined;
  }
  return driver === null ? apply(engine[mode], generator, [value]) : driver.ask(mode, value);
}

for (const mode of /** @type {Mode[]} */ (['next', 'return', 'throw'])) {
  const methods = {
    /** @param {unknown} value */
    [mode](value) {
      return ask(this, mode, value);
    },
  };
  define(prototype, mode, methods[mode]);
}

/** Rewritten sources call these. */
const rewriting = {
  /** @type {(receiver: unknown, args: ArrayLike<unknown>, body: Function) => void} */
  adopt(receiver, args, body) {
    adopted = apply(body, receiver, args);
  },
  awaiting: (/** @type {unknown} */ value) => new Signal(value, false),
  delegating: (/** @type {unknown} */ value) => new Signal(value, true),
  same: (/** @type {unknown} */ value) => value,
  /** @type {(get: Function, set: Function) => object} What `super` is in the plain generator. */
  above: (get, set) =>
    new Proxy({}, { get: (_, key) => get(key), set: (_, key, value) => (set(key, value), true) }),
};

module.exports = { rewriting };
