// One run of one test file, as every adapter sees it: names its tests, knows which are chosen, and
// passes their starts and ends to the host in pairs, however often a runner announces them.
'use strict';

/** @typedef {import('./index.cjs').Failure} Failure */
/** @typedef {import('./index.cjs').Host} Host */
/** @typedef {import('./index.cjs').Outcome} Outcome */
/** @typedef {import('./index.cjs').Place} Place */
/** @typedef {import('./index.cjs').Test} Test */

const SEPARATOR = ' > ';
const INSIDE_TEST = 'TICKWISE_INSIDE_TEST';

function startedByTest() {
  return INSIDE_TEST in process.env;
}

/** @param {NodeJS.ProcessEnv} environment What the processes that tests start will inherit. */
function markAsInsideTest(environment) {
  environment[INSIDE_TEST] = '1';
}

/**
 * @param {string} name
 * @param {string} outer
 */
function isWithin(name, outer) {
  return outer === '' || name === outer || name.startsWith(outer + SEPARATOR);
}

class TestFile {
  #host;
  /** @type {Set<string>} */
  #names = new Set();
  /** @type {Map<string, number>} */
  #uses = new Map();
  /** @type {Set<Test>} */
  #running = new Set();
  /** @type {Set<string>} */
  #failed = new Set();

  /**
   * @param {Host} host
   * @param {Test['runner']} runner
   * @param {string} file
   */
  constructor(host, runner, file) {
    this.#host = host;
    /** @type {Test} */
    this.whole = { runner, file, name: '', place: { file, line: 0 } };
  }

  /**
   * @param {string[]} titles From the outermost suite inwards.
   * @param {Place} [place]
   * @returns {Test}
   */
  suite(titles, place) {
    const name = titles.filter((title) => title !== '').join(SEPARATOR);
    return { ...this.whole, name, place: place ?? this.whole.place };
  }

  /**
   * Call it once for each test, chosen or not, in the order of their declarations.
   *
   * @param {string[]} titles
   * @param {Place} [place]
   * @returns {Test}
   */
  declare(titles, place) {
    const test = this.suite(titles, place);
    const plain = (test.name ||= '(unnamed)');
    let uses = this.#uses.get(plain) ?? 1;
    while (this.#names.has(test.name)) test.name = `${plain} (${++uses})`;
    this.#uses.set(plain, uses);
    this.#names.add(test.name);
    return test;
  }

  /**
   * Whether a test, a suite or the whole file holds anything that is to run.
   *
   * @param {Test} test
   */
  isChosen(test) {
    const chosen = this.#host.only?.some(
      ({ file, name = '' }) =>
        file === test.file && (isWithin(test.name, name) || isWithin(name, test.name)),
    );
    return chosen ?? true;
  }

  /** @param {Test} test */
  start(test) {
    if (this.#running.has(test)) return;
    this.#running.add(test);
    this.#host.started(test);
  }

  /**
   * Does nothing unless the test is running.
   *
   * @param {Test} test
   * @param {Outcome} outcome
   * @param {Failure} [failure]
   */
  end(test, outcome, failure) {
    if (!this.#running.delete(test)) return;
    if (outcome === 'failed') this.#failed.add(test.name);
    this.#host.ended(test, outcome, failure);
  }

  /**
   * Reports a test's first failure, whether or not it is still running.
   *
   * @param {Test} test
   * @param {Failure} failure
   */
  fail(test, failure) {
    this.end(test, 'failed', failure);
    if (this.#failed.has(test.name)) return;
    this.#failed.add(test.name);
    this.#host.failedOutside(test, failure);
  }

  hasFailed() {
    return this.#failed.size > 0;
  }
}

module.exports = { TestFile, startedByTest, markAsInsideTest };
