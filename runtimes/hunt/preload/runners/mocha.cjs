// Follows Mocha through the events of its Runner, in the process that runs the tests: with
// --parallel, that is each worker. Mocha's classes extend EventEmitter, which is the way in.
'use strict';
const { EventEmitter } = require('node:events');
const path = require('node:path');
const { failureOf } = require('./failure.cjs');
const { guarded, whenAssigned } = require('./intercept.cjs');
const { TestFile, markAsInsideTest } = require('./test_file.cjs');

/** @typedef {import('./index.cjs').Failure} Failure */
/** @typedef {import('./index.cjs').Host} Host */
/** @typedef {import('./index.cjs').Outcome} Outcome */
/** @typedef {import('./index.cjs').Place} Place */
/** @typedef {{file: TestFile, test: import('./index.cjs').Test}} Entry */
/** @typedef {{tests: Runnable[], suites: Suite[], titlePath(): string[]}} Suite */

/**
 * Mocha's own object for a test or a hook.
 *
 * @typedef {object} Runnable
 * @property {string} [type]
 * @property {string} title
 * @property {string} [file]
 * @property {Suite} parent
 * @property {() => string[]} titlePath
 * @property {() => boolean} isPending
 * @property {() => Runnable | undefined} [retriedTest]
 */

/** @param {Runnable} runnable */
function hookKind(runnable) {
  if (runnable.type !== 'hook') return undefined;
  return /^"(\w+ (?:each|all))" hook/.exec(runnable.title)?.[1];
}

/**
 * @param {Runnable} runnable
 * @param {any} error
 */
function failureIn(runnable, error) {
  const timeOut = /^Timeout of \d+ms exceeded/.exec(error?.message)?.[0];
  return failureOf(timeOut ?? error, { hook: hookKind(runnable), timedOut: Boolean(timeOut) });
}

class MochaRun {
  #host;
  #places;
  /** @type {Map<string, TestFile>} */
  #files = new Map();
  /** @type {Map<Runnable, Entry>} */
  #known = new Map();
  /** @type {Entry & {outcome: Outcome, failure?: Failure} | undefined} */
  #current;
  #latestFile = process.argv[1];

  /**
   * @param {Host} host
   * @param {WeakMap<Runnable, Place | undefined>} places
   */
  constructor(host, places) {
    this.#host = host;
    this.#places = places;
  }

  /** @param {EventEmitter & {suite: Suite}} runner */
  follow(runner) {
    /** @type {Record<string, (runnable: Runnable, error: unknown) => void>} */
    const listeners = {
      start: () => this.#choose(runner.suite),
      test: (test) => this.#begin(test),
      pass: (test) => this.#note(test, 'passed'),
      pending: (test) => this.#note(test, 'skipped'),
      retry: (test, error) => this.#note(test, 'retried', failureIn(test, error)),
      fail: (runnable, error) => this.#fail(runnable, failureIn(runnable, error)),
      // 'test end' comes before the afterEach hooks, so a test lasts until something else begins.
      hook: (hook) => hookKind(hook)?.endsWith('all') && this.#finish(),
      suite: () => this.#finish(),
      'suite end': () => this.#finish(),
      end: () => this.#finish(),
    };
    for (const [event, listener] of Object.entries(listeners)) runner.on(event, guarded(listener));
  }

  /** @param {Runnable} runnable */
  #fileOf(runnable) {
    // Hooks outside any suite have no file.
    const name = path.resolve(
      runnable.file ?? this.#places.get(runnable)?.file ?? this.#latestFile,
    );
    const file = this.#files.get(name) ?? new TestFile(this.#host, 'mocha', name);
    this.#files.set(name, file);
    return file;
  }

  /** @param {Runnable} attempt */
  #entryOf(attempt) {
    const runnable = attempt.retriedTest?.() ?? attempt;
    let entry = this.#known.get(runnable);
    if (!entry) {
      const file = this.#fileOf(runnable);
      entry = { file, test: file.declare(runnable.titlePath(), this.#places.get(runnable)) };
      this.#known.set(runnable, entry);
    }
    return entry;
  }

  /**
   * Every file is still loaded, since any may set up globals or hooks for the others.
   *
   * @param {Suite} suite
   */
  #choose(suite) {
    suite.tests = suite.tests.filter((runnable) => {
      const { file, test } = this.#entryOf(runnable);
      markAsInsideTest(process.env);
      return file.isChosen(test);
    });
    for (const inner of suite.suites) this.#choose(inner);
  }

  /** @param {Runnable} runnable */
  #begin(runnable) {
    this.#finish();
    if (runnable.isPending()) return;
    const { file, test } = this.#entryOf(runnable);
    this.#current = { file, test, outcome: 'skipped' };
    this.#latestFile = test.file;
    file.start(test);
  }

  /**
   * @param {Runnable} runnable
   * @param {Outcome} outcome
   * @param {Failure} [failure]
   */
  #note(runnable, outcome, failure) {
    const current = this.#current;
    if (current?.test !== this.#entryOf(runnable).test || current.outcome === 'failed') return;
    Object.assign(current, { outcome, failure });
  }

  /**
   * @param {Runnable} runnable
   * @param {Failure} failure
   */
  #fail(runnable, failure) {
    const current = this.#current;
    const entry = runnable.type === 'test' ? this.#entryOf(runnable) : undefined;
    if (current && (entry?.test === current.test || hookKind(runnable)?.endsWith('each'))) {
      if (current.outcome !== 'failed') Object.assign(current, { outcome: 'failed', failure });
    } else if (entry) {
      entry.file.fail(entry.test, failure);
    } else {
      const file = this.#fileOf(runnable);
      file.fail(file.suite(runnable.parent.titlePath(), this.#places.get(runnable)), failure);
    }
  }

  #finish() {
    const current = this.#current;
    this.#current = undefined;
    current?.file.end(current.test, current.outcome, current.failure);
  }
}

/** @param {Host} host */
function watchMocha(host) {
  /** @type {WeakMap<Runnable, Place | undefined>} */
  const places = new WeakMap();
  whenAssigned(EventEmitter.prototype, '_currentRetry', (runnable) => {
    if ('_retries' in runnable) places.set(runnable, host.userPlace());
  });
  let running = false;
  whenAssigned(EventEmitter.prototype, '_defaultGrep', (runner) => {
    // The main process of --parallel only relays events, and a test may run a Mocha of its own.
    if (runner.isParallelMode?.() || running) return;
    runner.once('start', () => (running = true)).once('end', () => (running = false));
    new MochaRun(host, places).follow(runner);
  });
}

module.exports = { watchMocha };
