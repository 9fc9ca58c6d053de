// Follows Vitest in each of its workers, through the methods that a custom runner would override.
// Vitest adds `onTaskUpdate` to the runner that it has just made, which is the way in.
'use strict';
const vm = require('node:vm');
const { failureOf } = require('./failure.cjs');
const { beforeCall, guarded, whenAssigned } = require('./intercept.cjs');
const { TestFile, markAsInsideTest } = require('./test_file.cjs');

/** @typedef {import('./index.cjs').Host} Host */
/** @typedef {{file: TestFile, test: import('./index.cjs').Test}} Entry */

/**
 * Vitest's own object for a test, a suite or a file.
 *
 * @typedef {object} Task
 * @property {string} type
 * @property {string} name
 * @property {string} mode
 * @property {Task[]} [tasks]
 * @property {{state: string, errors?: {message?: string}[], hooks?: Record<string, string>}} [result]
 */

/**
 * @param {Task} task
 * @param {number} [earlierErrors] Those of earlier attempts.
 */
function failureIn({ result }, earlierErrors = 0) {
  const error = result?.errors?.[earlierErrors] ?? result?.errors?.at(-1);
  const timeOut = /^(Test|Hook) timed out in \d+ms/.exec(error?.message ?? '')?.[0];
  // A hook that throws is left in the state 'run'.
  const hook = Object.entries(result?.hooks ?? {}).find(([, state]) => state === 'run')?.[0];
  return failureOf(timeOut ?? error, { hook, timedOut: Boolean(timeOut) });
}

class VitestWorker {
  #host;
  /** @type {WeakMap<Task, import('./index.cjs').Place | undefined>} */
  #places = new WeakMap();
  /** @type {WeakMap<Task, Entry>} */
  #known = new WeakMap();
  /** @type {Map<Task, {earlierErrors: number, repeats?: number}>} */
  #attempts = new Map();
  /** @type {Entry | undefined} */
  #latest;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {any} runner */
  follow(runner) {
    markAsInsideTest(process.env);
    /** @type {Record<string, (...args: any[]) => void>} */
    const listeners = {
      extendTaskContext: ({ task }) => this.#places.set(task, this.#host.userPlace()),
      onCollected: (files) => {
        for (const task of files) {
          this.#declare(task, new TestFile(this.#host, 'vitest', task.filepath), []);
        }
      },
      onBeforeRunSuite: (suite) => this.#checkSuite(suite),
      onBeforeRunTask: () => this.#endSkipped(),
      onBeforeTryTask: (task, attempt) => this.#start(task, attempt),
      onAfterRunTask: (task) => this.#end(task, task.result.state === 'fail' ? 'failed' : 'passed'),
      onAfterRunSuite: (suite) => this.#checkSuite(suite),
    };
    for (const [name, listener] of Object.entries(listeners)) {
      runner[name] ??= () => {};
      beforeCall(runner, name, (_, ...args) => listener(...args));
    }
  }

  /** @param {unknown} error Vitest fails the run for it, and names the latest test. */
  noteUnhandled(error) {
    const failure = failureOf(error);
    this.#latest?.file.fail(this.#latest.test, {
      ...failure,
      message: `unhandled error: ${failure.message}`,
    });
  }

  /**
   * @param {Task} task
   * @param {TestFile} file
   * @param {string[]} titles
   */
  #declare(task, file, titles) {
    const test = task.tasks ? file.suite(titles) : file.declare(titles, this.#places.get(task));
    this.#known.set(task, { file, test });
    if (titles.length === 0) this.#latest = { file, test };
    if (!file.isChosen(test)) task.mode = 'skip';
    for (const inner of task.tasks ?? []) this.#declare(inner, file, [...titles, inner.name]);
  }

  /**
   * @param {Task} task
   * @param {{retry: number, repeats: number}} attempt
   */
  #start(task, { retry }) {
    this.#end(task, retry > 0 ? 'retried' : 'passed');
    this.#attempts.set(task, { earlierErrors: task.result?.errors?.length ?? 0 });
    this.#latest = this.#known.get(task);
    this.#latest?.file.start(this.#latest.test);
  }

  /**
   * @param {Task} task
   * @param {import('./index.cjs').Outcome} outcome
   */
  #end(task, outcome) {
    const attempt = this.#attempts.get(task);
    const entry = this.#known.get(task);
    if (!attempt || !entry) return;
    this.#attempts.delete(task);
    const failed = outcome === 'failed' || outcome === 'retried';
    entry.file.end(
      entry.test,
      outcome,
      failed ? failureIn(task, attempt.earlierErrors) : undefined,
    );
  }

  /** No method is called for a test that skips itself. */
  #endSkipped() {
    for (const task of this.#attempts.keys()) {
      if (task.result?.state === 'skip') this.#end(task, 'skipped');
    }
  }

  /** @param {Task} suite Has errors of its own only from its hooks, or from loading. */
  #checkSuite(suite) {
    this.#endSkipped();
    const entry = this.#known.get(suite);
    if (suite.result?.errors?.length) entry?.file.fail(entry.test, failureIn(suite));
  }
}

/** @param {Host} host */
function watchWorker(host) {
  const worker = new VitestWorker(host);
  /** @param {object} prototype */
  const awaitRunner = (prototype) =>
    whenAssigned(prototype, 'onTaskUpdate', (runner) => {
      if (typeof runner.importFile !== 'function') return;
      // Tests are to find Object.prototype as it was. Any later runner is of the same class.
      Reflect.deleteProperty(prototype, 'onTaskUpdate');
      awaitRunner(Object.getPrototypeOf(runner));
      worker.follow(runner);
    });
  awaitRunner(Object.prototype);
  // The pools vmThreads and vmForks make the runner inside a context.
  const { createContext } = vm;
  const awaitInside = guarded((/** @type {vm.Context} */ context) => {
    if ('onTaskUpdate' in Object.prototype) {
      awaitRunner(vm.runInContext('Object.prototype', context));
    }
  });
  vm.createContext = (...args) => {
    const context = createContext(...args);
    awaitInside(context);
    return context;
  };
  // A listener of ours would make Vitest take the error as handled.
  beforeCall(process, 'emit', (_, event, error) => {
    const unhandled = event === 'uncaughtException' || event === 'unhandledRejection';
    if (unhandled && process.listenerCount(event) === 1) worker.noteUnhandled(error);
  });
}

/**
 * Saves the start of a worker for every other file, by adding filters to Vitest's command line.
 *
 * @param {import('./index.cjs').Choice[]} only
 */
function chooseFiles(only) {
  const [command = '-'] = process.argv.slice(2);
  if (command !== 'run' && !command.startsWith('-')) return;
  const added = [...new Set(only.map(({ file }) => file))];
  // The files may be those of another runner in the same script.
  if (!process.argv.some((word) => /^--pass-?with-?no-?tests/i.test(word))) {
    added.push('--passWithNoTests');
  }
  process.argv.splice(command === 'run' ? 3 : 2, 0, ...added);
}

/** @param {Host} host */
function watchVitest(host) {
  if (process.env.VITEST) watchWorker(host);
  else if (host.only && /\/vitest(\.mjs)?$/.test(process.argv[1])) chooseFiles(host.only);
}

module.exports = { watchVitest };
