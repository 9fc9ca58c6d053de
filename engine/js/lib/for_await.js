// Closes the iterator of a `for await` as the standard says; async_syntax.cc calls this.
'use strict';

const { warn } = require('binding');

const DOUBT = 'leaving this kind of `for await` early may take other numbers of microtasks';

class Loop {
  #canAwait;
  #isAsync = true;
  #isClosing = false;
  /** @type {unknown} What the iterator's `return` gave. */
  result;

  /** @param {boolean} canAwait Whether the rewritten loop asks `mustAwait` when it is left. */
  constructor(canAwait) {
    this.#canAwait = canAwait;
  }

  /**
   * @param {any} iterable
   * @returns {unknown} The same iteration, with its closing reported here.
   */
  watch(iterable) {
    let start = iterable?.[Symbol.asyncIterator];
    this.#isAsync = start !== undefined && start !== null;
    start ??= iterable?.[Symbol.iterator];
    if (typeof start !== 'function') return iterable;
    const iterator = Reflect.apply(start, iterable, []);
    const watched = { next: iterator.next.bind(iterator), return: () => this.#close(iterator) };
    return { [this.#isAsync ? Symbol.asyncIterator : Symbol.iterator]: () => watched };
  }

  /** @param {any} iterator */
  #close(iterator) {
    const hasReturn = iterator.return !== undefined && iterator.return !== null;
    if (!this.#canAwait || (hasReturn && !this.#isAsync)) warn(DOUBT);
    // The adapter of a synchronous iterator always has a `return`.
    this.#isClosing = hasReturn || !this.#isAsync;
    this.result = hasReturn ? iterator.return() : {};
    return this.#canAwait ? {} : this.result;
  }

  /** @param {boolean} threw */
  mustAwait(threw) {
    const isClosing = this.#isClosing;
    this.#isClosing = false;
    // A rejected member closes a synchronous iterator too, and then nothing is awaited.
    if (isClosing && threw && !this.#isAsync) warn(DOUBT);
    return isClosing && (this.#isAsync || !threw);
  }
}

module.exports = { Loop };
