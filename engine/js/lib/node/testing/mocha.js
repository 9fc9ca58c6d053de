// Mocha's `describe`, `it` and hooks, as globals and as the module, with none of its options but
// `--timeout`, and without its report.
'use strict';

const binding = require('binding');
const { markResult, unverified } = require('members/doubt');
const { MOCHA, imitate, useRunner } = require('node/testing/common');
const { runFile } = require('node/testing/mocha_run');
const { Runnable, withSettings } = require('node/testing/mocha_runnable');
const { define, defineUnmodelled } = require('properties');

/** @typedef {InstanceType<typeof Runnable>} ARunnable */

const NO_RETRIES = -1;

class Suite {
  /** @type {Record<'before' | 'after' | 'beforeEach' | 'afterEach', ARunnable[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {ARunnable[]} Each leaves this list as it begins, and so does a suite. */
  tests = [];
  /** @type {Suite[]} */
  suites = [];
  isSkipped = false;
  isOnly = false;

  /**
   * @param {Suite | undefined} parent
   * @param {string} title
   */
  constructor(parent, title) {
    this.parent = parent;
    this.title = title;
    /** @type {string} */
    this.fullName = parent?.parent ? `${parent.fullName} > ${title}` : title;
    /** @type {number} */
    this.limit = parent?.limit ?? Number(binding.mochaTimeout());
    /** @type {number} */
    this.retries = parent?.retries ?? NO_RETRIES;
    /** @type {any} The `this` of its tests and hooks. */
    this.context = markResult(Object.create(parent?.context ?? contextMethods), 'describe');
    this.view = imitate(
      withSettings(this, { ctx: this.context }),
      'suite',
      `addSuite addTest afterAll afterEach bail beforeAll beforeEach eachTest file id isPending on parent
       pending root suites tests titlePath total`,
    );
  }

  /** @param {number} limit */
  setLimit(limit) {
    // Only newer releases pass it on to those.
    if (this.hasTests()) unverified('sets the time limit of a suite that already has tests');
    this.limit = limit;
    for (const each of [...this.tests, ...this.suites]) each.setLimit(limit);
  }

  /** @param {ARunnable} runnable */
  enter(runnable) {
    running.set(this.context, runnable);
    define(this.context, 'test', runnable.view, true);
  }

  /** @returns {boolean} */
  isPending() {
    return this.isSkipped || Boolean(this.parent?.isPending());
  }

  /** @returns {boolean} */
  hasTests() {
    return this.tests.length > 0 || this.suites.some((suite) => suite.hasTests());
  }

  /** @returns {Suite[]} From the root to this one. */
  lineage() {
    return [...(this.parent?.lineage() ?? []), this];
  }

  /** @returns {boolean} */
  hasOnly() {
    return (
      this.tests.some((test) => test.isOnly) ||
      this.suites.some((suite) => suite.isOnly || suite.hasOnly())
    );
  }

  keepOnly() {
    if (!this.hasOnly()) return;
    this.tests = this.tests.filter((test) => test.isOnly);
    this.suites =
      this.tests.length > 0 ? [] : this.suites.filter((suite) => suite.isOnly || suite.hasOnly());
    for (const suite of this.suites) suite.keepOnly();
  }
}

/** @type {WeakMap<object, ARunnable>} By the context in which each was the last to begin. */
const running = new WeakMap();

/** @param {object} context */
const runnableOf = (context) =>
  running.get(context) ?? binding.unsupported("this use of Mocha's context");

/** @type {Record<string, (this: object, ...args: unknown[]) => unknown>} */
const contextMethods = {
  skip() {
    runnableOf(this).skip();
  },
  runnable() {
    return runnableOf(this).view;
  },
};
for (const name of ['retries', 'slow', 'timeout']) {
  contextMethods[name] = function (...args) {
    const result = Reflect.get(runnableOf(this).view, name)(...args);
    return args.length === 0 ? result : this;
  };
}

/** @type {Suite[]} The root, and the suites whose functions are running. */
const open = [];

/** @param {unknown} [title] */
function innermost(title = '') {
  if (open.length === 0)
    binding.unsupported('declaring a test or a hook after the file has loaded');
  if (typeof title !== 'string') binding.unsupported('a title that is no string');
  return open[open.length - 1];
}

/** @param {{isSkipped?: boolean, isOnly?: boolean}} marks */
const suiteDeclarer = (marks) => (/** @type {string} */ title, /** @type {unknown} */ build) => {
  const parent = innermost(title ?? null);
  const suite = Object.assign(new Suite(parent, title), marks);
  if (typeof build !== 'function' && !suite.isSkipped)
    binding.unsupported('a suite with no function');
  parent.suites.push(suite);
  open.push(suite);
  if (typeof build === 'function') build.call(suite.view);
  open.pop();
  return suite.view;
};

/** @param {{isSkipped?: boolean, isOnly?: boolean}} marks */
const testDeclarer =
  ({ isSkipped, isOnly = false }) =>
  (/** @type {string} */ title, /** @type {any} */ callback) => {
    const suite = innermost(title ?? null);
    if (callback && typeof callback !== 'function')
      binding.unsupported('a test that is no function');
    const test = new Runnable(suite, title || '""', isSkipped ? undefined : callback, true);
    suite.tests.push(Object.assign(test, { isOnly }));
    return test.view;
  };

/** @param {keyof Suite['hooks']} kind */
const hookDeclarer =
  (kind) =>
  (/** @type {unknown[]} */ ...args) => {
    const suite = innermost();
    const callback = args.find((arg) => typeof arg === 'function');
    const hook = new Runnable(
      suite,
      kind,
      callback ?? binding.unsupported('a hook with no function'),
      false,
    );
    suite.hooks[kind].push(hook);
    return hook.view;
  };

/** @param {typeof suiteDeclarer | typeof testDeclarer} declarer */
const withVariants = (declarer) =>
  Object.assign(declarer({}), {
    only: declarer({ isOnly: true }),
    skip: declarer({ isSkipped: true }),
  });

const [describe, it] = [withVariants(suiteDeclarer), withVariants(testDeclarer)];
const declarers = {
  after: hookDeclarer('after'),
  afterEach: hookDeclarer('afterEach'),
  before: hookDeclarer('before'),
  beforeEach: hookDeclarer('beforeEach'),
  describe,
  it,
  xdescribe: describe.skip,
  xit: it.skip,
};

const exported = {
  ...declarers,
  setup: declarers.beforeEach,
  suite: describe,
  suiteSetup: declarers.before,
  suiteTeardown: declarers.after,
  teardown: declarers.afterEach,
  test: it,
};
defineUnmodelled(exported, 'mocha.', 'Context Hook Mocha Runnable Runner Suite Test run');
defineUnmodelled(exported, 'mocha.', 'interfaces reporters utils', 'object');

/**
 * Call it just before the file's first line.
 * @param {() => boolean} isLoading Whether the file still waits at its top level.
 */
function start(isLoading) {
  useRunner(MOCHA);
  const root = new Suite(undefined, '');
  open.push(root);
  const aliases = { context: describe, specify: it, xcontext: describe.skip, xspecify: it.skip };
  for (const [name, value] of Object.entries({ ...declarers, ...aliases }))
    define(globalThis, name, value, true);
  binding.setRunnerImmediate(() => {
    if (isLoading()) binding.unsupported('a file for Mocha that waits at its top level');
    open.length = 0;
    root.keepOnly();
    runFile(root);
  });
}

/** The `mocha` module. Without Mocha to run the file, it is of no use. */
function load() {
  if (binding.mochaTimeout() !== undefined) return markResult(exported, 'mocha');
  binding.useRunner(MOCHA);
  return binding.unsupported('Mocha, except in `tickwise prove`');
}

module.exports = { Suite, load, start };
