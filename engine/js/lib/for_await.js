// Starts and closes the iterator of a `for await` as the standard says. QuickJS would close it even
// after its last value, and would not await that. source/async_syntax.cc makes each loop call this.
'use strict';

const { warn } = require('binding');

const { apply } = Reflect;
const resolve = Promise.resolve.bind(Promise);
const reject = Promise.reject.bind(Promise);
const { then } = Promise.prototype;

/**
 * @param {any} result What an iterator's method gave.
 * @returns {any}
 */
function check(result) {
  if (Object(result) === result) return result;
  warn("an iterator's result is not an object, and V8 words that error differently");
  throw new TypeError('Iterator result is not an object');
}

/**
 * The standard's async-from-sync iterator. QuickJS's own cannot be reached to be closed.
 * @param {any} iterator
 */
function adapt(iterator) {
  const { next } = iterator;
  /** @param {unknown} error */
  const doubtClosing = (error) => {
    if (iterator.return !== undefined)
      warn('a `for await` meets a rejected member, where only some Nodes close the iterator');
    throw error;
  };
  /** @param {() => unknown} step */
  const settle = (step) => {
    try {
      const { done, value } = check(step());
      return apply(then, resolve(value), [
        (/** @type {unknown} */ value) => ({ done, value }),
        doubtClosing,
      ]);
    } catch (error) {
      return reject(error);
    }
  };
  return {
    next: () => settle(() => apply(next, iterator, [])),
    return: () => (hasReturn(iterator) ? settle(() => iterator.return()) : resolve({})),
  };
}

/** @param {any} iterator */
const hasReturn = (iterator) => iterator.return !== undefined && iterator.return !== null;

class Loop {
  /** @type {any} */
  #iterator;
  /** Whether QuickJS would have closed it. For a throw, that is right. */
  #isLeft = false;
  /** The rewritten loop sets this as its body begins. */
  isInBody = false;

  /**
   * @param {any} iterable
   * @returns {unknown} The same iteration, which QuickJS cannot close.
   */
  watch(iterable) {
    const startAsync = iterable?.[Symbol.asyncIterator];
    const start = startAsync ?? iterable?.[Symbol.iterator];
    if (typeof start !== 'function') return iterable;
    const started = check(apply(start, iterable, []));
    const iterator = (this.#iterator = start === startAsync ? started : adapt(started));
    const { next } = iterator;
    const loop = this;
    const watched = {
      next() {
        loop.isInBody = false;
        return apply(next, iterator, []);
      },
      get return() {
        loop.#isLeft = true;
        return undefined;
      },
    };
    return { [Symbol.asyncIterator]: () => watched };
  }

  /** Whether the loop, which has thrown, must await `close`. */
  closesOnThrow() {
    this.isInBody = false;
    return this.#isLeft && hasReturn(this.#iterator);
  }

  /** The same for any other way out. */
  closesOnExit() {
    return this.isInBody && hasReturn(this.#iterator);
  }

  close() {
    return this.#iterator.return();
  }

  check = check;
}

module.exports = { Loop };
