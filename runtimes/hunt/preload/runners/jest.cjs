// Follows Jest through the events of jest-circus, in band or in a worker. Circus sends them to the
// test environment, which Jest hands over in one call for each file: that call is the way in.
'use strict';
const Module = require('node:module');
const { failureOf } = require('./failure.cjs');
const { guarded, whenAssigned } = require('./intercept.cjs');
const { TestFile, markAsInsideTest } = require('./test_file.cjs');

/** @typedef {import('./index.cjs').Failure} Failure */
/** @typedef {import('./index.cjs').Host} Host */
/** @typedef {import('./index.cjs').Test} Test */
/** @typedef {{name: string, parent?: Block, children: any[]}} Block */
/** @typedef {{type: string, parent: Block}} Hook */
/** @typedef {{name: string, parent: Block, mode?: string, errors: unknown[], invocations: number}} Entry */

const CIRCUS = /\/jest-circus\/(build\/)?runner\.js$/;
const SCHEDULER = /\/jest-runner\/build\/index\.js$/;

/**
 * @param {{name: string, parent?: Block}} node
 * @returns {string[]}
 */
function titlesOf({ name, parent }) {
  return parent ? [...titlesOf(parent), name] : [];
}

/**
 * @param {any} error
 * @param {string} [hook]
 */
function failureIn(error, hook) {
  const timeOut = /^(?:thrown: ")?(Exceeded timeout of \d+ ?ms)/.exec(error?.message ?? error)?.[1];
  return failureOf(timeOut ?? error, { hook, timedOut: Boolean(timeOut) });
}

class JestFile {
  #host;
  #file;
  #sandbox;
  /** @type {Map<Entry, {test: Test, failure?: Failure, doomed?: boolean}>} */
  #known = new Map();
  /** @type {Map<Hook, import('./index.cjs').Place | undefined>} */
  #hookPlaces = new Map();

  /**
   * @param {Host} host
   * @param {string} path
   * @param {any} sandbox The global object of the tests.
   */
  constructor(host, path, sandbox) {
    this.#host = host;
    this.#file = new TestFile(host, 'jest', path);
    this.#sandbox = sandbox;
  }

  /**
   * Circus has already applied the event to its state.
   *
   * @param {any} event
   * @param {any} state
   */
  handle(event, state) {
    switch (event.name) {
      case 'add_test':
        return this.#declare(state.currentDescribeBlock.children.at(-1));
      case 'add_hook':
        return this.#hookPlaces.set(
          state.currentDescribeBlock.hooks.at(-1),
          this.#host.userPlace(),
        );
      case 'test_start':
        return this.#prepare(event.test);
      // Older versions have no 'test_started', and send 'test_start' for skipped tests too.
      case 'hook_start':
        return event.hook.type === 'beforeEach' && this.#start(state.currentlyRunningTest);
      case 'test_started':
      case 'test_fn_start':
        return this.#start(event.test);
      case 'test_fn_failure':
        return this.#note(event.test, failureIn(event.error));
      case 'error':
        return this.#note(state.currentlyRunningTest, failureIn(event.error));
      case 'hook_failure':
        return this.#failHook(event.hook, event.test, failureIn(event.error, event.hook.type));
      case 'test_done':
        return this.#end(event.test, state.describeRetryOptions);
      case 'run_finish':
        return this.#findLateFailures();
    }
  }

  /** @param {unknown} error Stopped the file from loading, or came when no test was running. */
  failWhole(error) {
    if (error && !this.#file.hasFailed()) this.#file.fail(this.#file.whole, failureIn(error));
  }

  /** @param {Entry} entry */
  #declare(entry) {
    if (this.#known.has(entry)) return;
    const test = this.#file.declare(titlesOf(entry), this.#host.userPlace());
    this.#known.set(entry, { test });
    if (!this.#file.isChosen(test)) entry.mode = 'skip';
  }

  /** @param {Entry} entry */
  #prepare(entry) {
    // Circus gives the error of a beforeAll hook to every test below it, and runs none of them.
    const doomed = entry.errors.length > 0 && this.#file.hasFailed();
    Object.assign(this.#known.get(entry) ?? {}, { doomed, failure: undefined });
  }

  /** @param {Entry} entry */
  #start(entry) {
    const known = this.#known.get(entry);
    if (known && !known.doomed) this.#file.start(known.test);
  }

  /**
   * @param {Entry} entry
   * @param {Failure} failure
   */
  #note(entry, failure) {
    const known = this.#known.get(entry);
    if (known) known.failure ??= failure;
  }

  /**
   * @param {Hook} hook
   * @param {Entry} entry
   * @param {Failure} failure
   */
  #failHook(hook, entry, failure) {
    if (hook.type.endsWith('Each')) return this.#note(entry, failure);
    this.#file.fail(this.#file.suite(titlesOf(hook.parent), this.#hookPlaces.get(hook)), failure);
  }

  /** @param {Entry} entry */
  #failureOf(entry) {
    return this.#known.get(entry)?.failure ?? failureIn(entry.errors.flat().find(Boolean));
  }

  /**
   * @param {Entry} entry
   * @param {WeakMap<Block, unknown>} [retriedBlocks]
   */
  #end(entry, retriedBlocks) {
    const test = this.#known.get(entry)?.test;
    if (!test) return;
    if (entry.errors.length === 0) return this.#file.end(test, 'passed');
    /** @type {(block?: Block) => boolean} */
    const isRetried = (block) => !!block && (retriedBlocks?.has(block) || isRetried(block.parent));
    const retries = this.#sandbox[Symbol.for('RETRY_TIMES')];
    const mayRetry = retries >= entry.invocations || isRetried(entry.parent);
    this.#file.end(test, mayRetry ? 'retried' : 'failed', this.#failureOf(entry));
  }

  /** Errors that came after a test's end, and those of an attempt that turned out to be the last. */
  #findLateFailures() {
    for (const [entry, { test, doomed }] of this.#known) {
      if (entry.errors.length > 0 && !doomed) this.#file.fail(test, this.#failureOf(entry));
    }
  }
}

/**
 * @param {Host} host
 * @param {(...args: any[]) => Promise<any>} runFile
 * @returns {(...args: any[]) => Promise<any>}
 */
function followFiles(host, runFile) {
  return (...args) => {
    const [, , environment, , path] = args;
    if (!environment?.global?.process || typeof path !== 'string') return runFile(...args);
    markAsInsideTest(process.env);
    markAsInsideTest(environment.global.process.env);
    const file = new JestFile(host, path, environment.global);
    const handle = guarded((event, state) => file.handle(event, state));
    const failWhole = guarded((error) => file.failWhole(error));
    const ownHandler = environment.handleTestEvent;
    environment.handleTestEvent = (/** @type {unknown} */ event, /** @type {unknown} */ state) => {
      handle(event, state);
      return ownHandler?.call(environment, event, state);
    };
    // An `await` here would show in the stack trace of every failure.
    return runFile(...args).then(
      (result) => {
        failWhole(result?.testExecError?.stack || result?.testExecError);
        return result;
      },
      (error) => {
        failWhole(error);
        throw error;
      },
    );
  };
}

/**
 * @param {Host} host
 * @param {any} scheduler The prototype of jest-runner's class.
 */
function chooseFiles(host, scheduler) {
  const { runTests } = scheduler;
  scheduler.runTests = function (
    /** @type {{path: string}[]} */ files,
    /** @type {any[]} */ ...rest
  ) {
    const chosen = files.filter(({ path }) => host.only?.some(({ file }) => file === path));
    // As Jest does when it is given one file.
    if (chosen.length <= 1) rest.push({ ...rest.pop(), serial: true });
    return runTests.call(this, chosen, ...rest);
  };
}

/**
 * @param {Module} module About to run.
 * @param {() => void} action
 */
function whenLoaded(module, action) {
  Object.defineProperty(module, 'loaded', {
    get: () => false,
    set(value) {
      Object.defineProperty(module, 'loaded', { value, writable: true });
      guarded(action)();
    },
  });
}

/** @param {Host} host */
function watchJest(host) {
  whenAssigned(Module.prototype, 'paths', (module) => {
    if (CIRCUS.test(module.filename)) {
      whenLoaded(module, () => {
        const runFile = module.exports.default ?? module.exports;
        if (typeof runFile === 'function') module.exports = followFiles(host, runFile);
      });
    } else if (host.only && SCHEDULER.test(module.filename)) {
      whenLoaded(module, () => chooseFiles(host, module.exports.default.prototype));
    }
  });
}

module.exports = { watchJest };
