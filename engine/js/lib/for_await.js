// The iterator of a `for await` or a `yield*`, as V8 starts and closes it. QuickJS would close it
// even after its last value, and would not await that. source/async_syntax.cc makes each loop a
// Loop's user.
'use strict';

const { warn } = require('binding');
const { closesSyncIterators } = require('std/profile');

const { apply } = Reflect;
const resolve = Promise.resolve.bind(Promise);
const reject = Promise.reject.bind(Promise);
const { then } = Promise.prototype;

/** @param {string} message */
function typeError(message) {
  warn('an iterator breaks its protocol, and V8 words that error differently');
  return new TypeError(message);
}

/**
 * @param {any} result What an iterator's method gave.
 * @returns {any}
 */
function check(result) {
  if (Object(result) === result) return result;
  throw typeError('Iterator result is not an object');
}

/** @param {unknown} method */
const isAbsent = (method) => method === undefined || method === null;

/**
 * The standard's async-from-sync iterator. QuickJS's own cannot be reached to be closed.
 * @param {any} iterator
 */
function adapt(iterator) {
  const { next } = iterator;
  /** @param {unknown} error */
  const closeAndThrow = (error) => {
    try {
      iterator.return?.();
    } catch {
      // The first error counts.
    }
    throw error;
  };
  /** @type {(result: unknown, closes: boolean) => Promise<unknown>} */
  const settle = (result, closes) => {
    const { done, value } = check(result);
    return apply(then, resolve(value), [
      (/** @type {unknown} */ value) => ({ value, done: Boolean(done) }),
      closes && !done ? closeAndThrow : undefined,
    ]);
  };
  /** @type {(step: (args: unknown[]) => unknown) => (...args: unknown[]) => unknown} */
  const rejecting =
    (step) =>
    (...args) => {
      try {
        return step(args);
      } catch (error) {
        return reject(error);
      }
    };
  return {
    next: rejecting((args) => settle(apply(next, iterator, args), closesSyncIterators)),
    return: rejecting((args) => {
      const method = iterator.return;
      if (isAbsent(method)) return resolve({ value: args[0], done: true });
      return settle(apply(method, iterator, args), false);
    }),
    throw: rejecting((args) => {
      const method = iterator.throw;
      if (!isAbsent(method)) return settle(apply(method, iterator, args), closesSyncIterators);
      if (!closesSyncIterators) throw args[0];
      iterator.return?.();
      throw typeError("The iterator does not provide a 'throw' method");
    }),
  };
}

/**
 * @param {any} iterable
 * @returns {any}
 */
function startIterator(iterable) {
  const startAsync = iterable[Symbol.asyncIterator];
  const started = check(apply(startAsync ?? iterable[Symbol.iterator], iterable, []));
  return isAbsent(startAsync) ? adapt(started) : started;
}

const END = { value: undefined, done: true };

/** It is also a plain iterator, over the one value that `take` got last. */
class Loop {
  /** @type {any} */
  #iterator;
  /** @type {any} */
  #next;
  /** @type {any} */
  #close;
  /** @type {{value: unknown, done: boolean}} */
  #taken = END;
  isStarted = false;
  /** Whether the body has broken out, returned or thrown. */
  isLeft = false;

  /** @param {unknown} iterable */
  start(iterable) {
    this.#iterator = startIterator(iterable);
    this.#next = this.#iterator.next;
    this.isStarted = true;
    return this;
  }

  step() {
    return apply(this.#next, this.#iterator, []);
  }

  /** @param {any} result Of `step`, awaited. Gives whether it has a value. */
  take(result) {
    if (check(result).done) return false;
    this.#taken = { value: result.value, done: false };
    return true;
  }

  /** Whether the loop, which has ended, must await `close`. It says so only once. */
  mustClose() {
    if (!this.isLeft) return false;
    this.isLeft = false;
    this.#close = this.#iterator.return;
    return !isAbsent(this.#close);
  }

  close() {
    return apply(this.#close, this.#iterator, []);
  }

  check = check;

  [Symbol.iterator]() {
    return this;
  }

  next() {
    const taken = this.#taken;
    this.#taken = END;
    return taken;
  }

  return() {
    this.isLeft = true;
    return END;
  }
}

module.exports = { Loop, check, isAbsent, startIterator, typeError };
