// The `node:test` module, as `node FILE` and `node --test FILE` run it, without its report.
'use strict';

const binding = require('binding');
const { nodeMajor } = require('host');
const { markResult, unverified } = require('members/doubt');
const process = require('node/process');
const common = require('node/testing/common');
const { createMockTracker } = require('node/testing/mock');
const {
  callFor,
  findCulprit,
  findDeclarer,
  isPromise,
  nextJob,
  startAtOnce,
} = require('node/testing/node_calls');
const { Entry, Hook } = require('node/testing/node_tree');
const { defineLazy, defineUnmodelled } = require('properties');

const { LONGEST_DELAY, NODE, caught, checkOptions, drive, failFile, imitate, ownFailure } = common;

/** @typedef {import('node/testing/node_tree').HookKind} HookKind */
/** @typedef {InstanceType<typeof Entry>} AnEntry */

/** Before that, releases of one major version run hooks in different orders. */
const HOOKS_ARE_VERIFIED = nodeMajor >= 22;
const WAITS_FOR_UNREFED_TIMERS = nodeMajor >= 24;

/** @type {HookKind[]} */
const HOOK_KINDS = ['before', 'after', 'beforeEach', 'afterEach'];
const ASSERTIONS = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError
  match notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok rejects strictEqual throws`;

const isFlag = (/** @type {unknown} */ value) =>
  typeof value === 'boolean' || (typeof value === 'string' && value !== '');
const HOOK_OPTIONS = {
  timeout: (/** @type {any} */ value) =>
    HOOKS_ARE_VERIFIED &&
    (value === Infinity || (Number.isInteger(value) && value > 0 && value <= LONGEST_DELAY)),
};
const OPTIONS = {
  ...HOOK_OPTIONS,
  concurrency: (/** @type {unknown} */ value) =>
    value === false || value === 1 || binding.unsupported('tests that run concurrently'),
  plan: (/** @type {unknown} */ value) => HOOKS_ARE_VERIFIED && Number.isInteger(value),
  signal: () => binding.unsupported("a test's signal"),
  skip: isFlag,
  todo: isFlag,
};

/** @type {AnEntry | undefined} */
let root;
let isStarting = true;

function theRoot() {
  if (root) return root;
  common.useRunner(NODE);
  if (nodeMajor < 20) unverified('uses node:test before Node 20');
  const file = (root = new Entry(undefined, '<root>', undefined, {}));
  file.context = createContext(file);
  file.hasStarted = true;
  file.onIdle = () => drive(file.runHooks('after'), (failure) => failure && failFile(failure));
  nextJob(() => {
    isStarting = false;
    if (file.queue.length > 0) file.serve();
  });
  listenForStrayErrors();
  listenForEnd(file);
  return file;
}

function listenForStrayErrors() {
  /** @type {number | undefined} */
  let since;
  /** @param {unknown} error */
  const blame = (error) => {
    if (isStarting) throw error;
    const call = findCulprit(since);
    since = undefined;
    if (call?.isTest) call.cutShort(caught(error));
    else failFile(caught(error));
  };
  process.on('uncaughtExceptionMonitor', () => (since = binding.scheduledSinceTestStart()));
  process.on('uncaughtException', blame);
  process.on('unhandledRejection', blame);
}

/** @param {AnEntry} file */
function listenForEnd(file) {
  /** @param {import('node/failures').Failure} failure */
  const giveUp = (failure) => {
    file.cancel(failure, true);
    file.running = undefined;
  };
  process.on('beforeExit', () => {
    if (!file.running) return;
    if (!WAITS_FOR_UNREFED_TIMERS)
      return giveUp(ownFailure('it never ends: nothing that it waits for keeps Node alive'));
    const keepAlive = binding.setRunnerTimeout(
      () => giveUp(common.timedOut(LONGEST_DELAY)),
      LONGEST_DELAY,
    );
    const { onIdle } = file;
    file.onIdle = () => (binding.clearTimeout(keepAlive), onIdle?.());
  });
  process.on('exit', () => giveUp(ownFailure('the process exits before it ends')));
}

/** The suite or test whose code is running. */
function currentEntry() {
  const owner = findDeclarer();
  if (owner instanceof Hook) binding.unsupported('declaring a test or a hook inside a hook');
  return owner instanceof Entry ? owner : theRoot();
}

/**
 * @param {unknown[]} args A name, options and a function, each of which may be missing.
 * @param {object} [forced] Options.
 * @returns {[name: string, callback: Function, options: any]}
 */
function readArguments(args, forced) {
  const callback = /** @type {Function} */ (args.find((arg) => typeof arg === 'function'));
  const options = { ...Object(args.slice(0, 2).find((arg) => typeof arg === 'object')), ...forced };
  checkOptions(options, OPTIONS);
  const name = (typeof args[0] === 'string' && args[0]) || callback?.name || '<anonymous>';
  return [name, callback ?? (() => {}), options];
}

/**
 * @param {AnEntry} parent
 * @param {AnEntry} entry
 * @returns {Promise<void>}
 */
function enqueue(parent, entry) {
  const isSuite = parent !== root && !parent.callback;
  if (isSuite ? parent.hasStarted : parent.hasEnded || parent.call?.isOver)
    binding.unsupported('declaring a test in a suite that has begun, or in a test that has ended');
  if (parent === root && parent.wasIdle && parent.hooks.after.length > 0)
    unverified('declares a test when the `after` hooks may have run');
  if (parent === root && !isStarting && !HOOKS_ARE_VERIFIED)
    unverified('declares a test after others have begun, before Node 22');
  parent.queue.push(entry);
  if (isSuite) return Promise.resolve();
  const promise = new Promise((resolve) => (entry.resolve = () => resolve(undefined)));
  // Both `await` and `then` read this.
  Object.defineProperty(promise, 'constructor', { get: () => ((entry.isAwaited = true), Promise) });
  if (!isStarting && !parent.running) startAtOnce(() => parent.serve());
  return promise;
}

/** @type {(parent: AnEntry, args: unknown[], forced?: object) => Promise<void>} */
function addTest(parent, args, forced) {
  const test = new Entry(parent, ...readArguments(args, forced));
  test.context = createContext(test);
  return enqueue(parent, test);
}

/** @type {typeof addTest} */
function addSuite(parent, args, forced) {
  const [name, build, options] = readArguments(args, forced);
  const suite = new Entry(parent, name, undefined, options);
  const lacking = 'attempt diagnostic filePath log passed signal';
  const context = (suite.context = imitate({ name, fullName: suite.fullName }, 'suite', lacking));
  try {
    const built = suite.isSkipped || callFor(suite, () => build.call(context, context));
    if (isPromise(built) && binding.promiseState(built)[0] !== 1)
      binding.unsupported('a suite whose function waits or rejects');
  } catch (error) {
    suite.fail(caught(error));
  }
  return enqueue(parent, suite);
}

/** @type {(owner: AnEntry, kind: HookKind, callback: unknown, options?: any) => void} */
function addHook(owner, kind, callback, options = {}) {
  if (!HOOKS_ARE_VERIFIED) unverified('uses a hook of node:test before Node 22');
  if (typeof callback !== 'function') return binding.unsupported('a hook that is no function');
  checkOptions(options, HOOK_OPTIONS);
  const hook = new Hook(callback, options.timeout === Infinity ? undefined : options.timeout);
  const { hooks, parent } = owner;
  // Those that it has inherited stay last.
  const inherited = kind === 'afterEach' && owner.hasStarted ? parent?.hooks[kind].length : 0;
  hooks[kind].splice(hooks[kind].length - (inherited ?? 0), 0, hook);
  if (kind !== 'before' || !owner.hasStarted) return;
  startAtOnce(() =>
    drive(hook.runOnce(owner.context), (failure) => owner !== root && owner.fail(failure)),
  );
}

/** @param {AnEntry} test */
function createAssert(test) {
  const assert = /** @type {any} */ (require('std/assert'));
  const isCounted = test.plan !== undefined;
  /** @type {Record<string, Function>} */
  const methods = {};
  for (const name of ASSERTIONS.split(/\s+/)) {
    methods[name] = (/** @type {unknown[]} */ ...args) => {
      if (isCounted) test.assertions++;
      return assert[name](...args);
    };
  }
  return imitate(methods, 't.assert', 'fileSnapshot partialDeepStrictEqual snapshot');
}

/** @param {AnEntry} test */
function createContext(test) {
  /** @type {Record<string, unknown>} */
  const context = {
    name: test.name,
    fullName: test.fullName,
    diagnostic() {},
    skip: () => void (test.isSkipped = true),
    todo: () => void (test.isTodo = true),
    test(/** @type {unknown[]} */ ...args) {
      if (test.plan !== undefined) test.assertions++;
      return addTest(test, args);
    },
    plan(/** @type {number} */ count, /** @type {unknown} */ options) {
      if (options !== undefined || test.plan !== undefined || !OPTIONS.plan(count))
        binding.unsupported('this use of t.plan');
      test.plan = count;
    },
  };
  for (const kind of HOOK_KINDS)
    context[kind] = (/** @type {unknown} */ hook, /** @type {any} */ options) =>
      addHook(test, kind, hook, options);
  if (HOOKS_ARE_VERIFIED) defineLazy(context, 'assert', () => createAssert(test));
  defineLazy(context, 'mock', () => {
    const tracker = createMockTracker();
    test.cleanUps.push(tracker.reset);
    return tracker;
  });
  const lacking = 'attempt error filePath log passed runOnly signal tags waitFor workerId';
  return imitate(context, 't', HOOKS_ARE_VERIFIED ? lacking : `${lacking} assert fullName`);
}

/** @param {typeof addTest} add */
function declarer(add) {
  /** @type {(forced?: object) => (...args: unknown[]) => Promise<void>} */
  const variant =
    (forced) =>
    (...args) =>
      add(currentEntry(), args, forced);
  const declare = Object.assign(variant(), {
    only: variant({ only: true }),
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
  });
  defineUnmodelled(declare, 'test.', 'expectFailure');
  return declare;
}

const [test, suite] = [declarer(addTest), declarer(addSuite)];
Object.assign(test, { describe: suite, it: test, suite, test });
for (const kind of HOOK_KINDS) {
  Object.assign(test, {
    [kind]: (/** @type {unknown} */ hook, /** @type {any} */ options) =>
      addHook(currentEntry(), kind, hook, options),
  });
}
defineLazy(test, 'mock', createMockTracker, true);
defineUnmodelled(test, 'test.', 'getTestContext run');
defineUnmodelled(test, 'test.', 'assert snapshot', 'object');

module.exports = markResult(test, 'node:test');
