// The order in which node:test runs suites, tests and hooks, one at a time.
'use strict';

const binding = require('binding');
const { nodeMajor } = require('host');
const { unverified } = require('members/doubt');
const { drive, failFile, ownFailure, record } = require('node/testing/common');
const {
  Call,
  JOBS_BEFORE_HOOK,
  JOBS_BEFORE_TEST,
  awaitCalm,
  nextJob,
} = require('node/testing/node_calls');

/** @typedef {import('node/failures').Failure} Failure */
/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/**
 * @template [T=void]
 * @typedef {import('node/testing/common').Steps<T>} Steps
 */

const WAITS_FOR_SUBTESTS = nodeMajor >= 24;
const SKIPPING_KEEPS_AFTER_EACH = nodeMajor >= 24;

class Hook {
  isAwaited = false;
  /** @type {Failure | undefined} Of its one run, if it is a `before`. */
  failure;
  /** @type {'waiting' | 'running' | 'done'} */
  state = 'waiting';
  /** @type {(() => void)[]} */
  #waiters = [];

  /**
   * @param {Function} callback
   * @param {number} [limit]
   */
  constructor(callback, limit) {
    this.callback = callback;
    this.limit = limit;
  }

  /** @type {(context: object) => Steps<Failure | undefined>} */
  *run(context) {
    yield* awaitCalm(JOBS_BEFORE_HOOK);
    const call = new Call(this, this.limit);
    yield call.run(this.callback, context);
    call.finish();
    call.clearLimit();
    return call.failure;
  }

  /** @type {(context: object) => Steps<Failure | undefined>} */
  *runOnce(context) {
    if (this.state === 'waiting') {
      this.state = 'running';
      this.failure = yield* this.run(context);
      this.state = 'done';
      for (const resume of this.#waiters.splice(0)) nextJob(resume);
    } else if (this.state === 'running') yield (resume) => this.#waiters.push(resume);
    else yield nextJob;
    return this.failure;
  }
}

/** A test, a suite, or the root, which is the file. */
class Entry {
  /** @type {Record<HookKind, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Entry[]} Those that wait for their turn. */
  queue = [];
  /** @type {Entry | undefined} */
  running;
  /** @type {Call | undefined} */
  call;
  /** @type {Failure | undefined} */
  failure;
  /** @type {Failure | undefined} It fails the test only at its end. */
  subtestFailure;
  /** @type {any} What its function gets. */
  context;
  /** @type {(() => void) | undefined} Hears that the last of the queue has ended. */
  onIdle;
  /** @type {(() => void) | undefined} */
  resolve;
  /** @type {(() => void)[]} */
  cleanUps = [];
  /** @type {number | undefined} */
  plan;
  assertions = 0;
  hasStarted = false;
  hasEnded = false;
  wasIdle = false;
  isAwaited = false;

  /**
   * @param {Entry | undefined} parent
   * @param {string} name
   * @param {Function | undefined} callback Nothing for a suite.
   * @param {{skip?: unknown, todo?: unknown, timeout?: number, plan?: number}} options
   */
  constructor(parent, name, callback, { skip, todo, timeout, plan }) {
    this.parent = parent;
    this.name = name;
    /** @type {string} */
    this.fullName = parent?.parent ? `${parent.fullName} > ${name}` : name;
    this.callback = callback;
    this.isSkipped = Boolean(skip);
    /** @type {boolean} */
    this.isTodo = Boolean(todo || parent?.isTodo);
    /** @type {number | undefined} */
    this.limit = (timeout === Infinity ? undefined : timeout) ?? (callback && parent?.limit);
    this.plan = plan || undefined;
    this.id = callback || skip ? binding.declareTest(this.fullName) : undefined;
  }

  /** @type {(kind: HookKind, context?: object) => Steps<Failure | undefined>} */
  *runHooks(kind, context = this.context) {
    for (const hook of this.hooks[kind]) {
      const failure = yield* kind.endsWith('Each') ? hook.run(context) : hook.runOnce(context);
      if (failure) return failure;
    }
  }

  /** Starts the first of the queue, and the others as their turns come. */
  serve() {
    const next = (this.running = this.queue.shift());
    if (next === undefined) {
      this.wasIdle = true;
      return this.onIdle?.();
    }
    drive(next.#run(this), () => {
      if (next.isAwaited && this.queue.length > 0) unverified('waits for one of several tests');
      next.resolve?.();
      this.serve();
    });
  }

  /** @type {(parent: Entry) => Steps} */
  *#run(parent) {
    this.hasStarted = true;
    this.hooks.beforeEach.unshift(...parent.hooks.beforeEach);
    this.hooks.afterEach.push(...parent.hooks.afterEach);
    if (this.callback) yield* this.#runTest(parent, this.callback);
    else yield* this.#runSuite(parent);
    this.call?.clearLimit();
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
    this.end();
    if (this.isAwaited) yield* awaitCalm(JOBS_BEFORE_TEST);
  }

  /** @type {(parent: Entry, callback: Function) => Steps} */
  *#runTest(parent, callback) {
    const wasSkipped = this.isSkipped;
    this.fail(yield* parent.runHooks('before'));
    if (!this.failure && !wasSkipped) this.fail(yield* parent.runHooks('beforeEach', this.context));
    if (!this.failure) {
      yield* awaitCalm(JOBS_BEFORE_TEST);
      const call = (this.call = new Call(this, this.limit, true));
      const hookFollows = () =>
        parent.hooks.afterEach.length > 0 && !this.running && !this.isSkipped;
      yield call.run(wasSkipped ? () => {} : callback, this.context, hookFollows);
      if (this.running) yield* this.#awaitSubtests(call);
      call.finish();
      this.fail(call.failure);
      if (this.plan !== undefined && this.plan !== this.assertions)
        this.fail(ownFailure(`it plans ${this.plan} assertions, and makes ${this.assertions}`));
    }
    if (!(SKIPPING_KEEPS_AFTER_EACH ? wasSkipped : this.isSkipped))
      this.fail(yield* parent.runHooks('afterEach', this.context));
    this.fail(yield* this.runHooks('after'));
  }

  /** @type {(call: Call) => Steps} */
  *#awaitSubtests(call) {
    if (!WAITS_FOR_SUBTESTS || this.wasIdle || call.failure)
      unverified('ends a test before its subtests');
    if (!call.wasCutShort) yield call.waitFor((end) => (this.onIdle = end));
    if (this.running) unverified('ends a test before its subtests');
  }

  /** @type {(parent: Entry) => Steps} */
  *#runSuite(parent) {
    yield nextJob;
    this.fail(yield* parent.runHooks('before'));
    const failure = this.failure ?? (yield* this.runHooks('before'));
    if (failure) {
      if (this.queue.length === 0) failFile(failure);
      for (const entry of this.queue.splice(0)) entry.cancel(failure);
    } else {
      const call = (this.call = new Call(this, this.limit));
      yield call.waitFor((end) => ((this.onIdle = end), this.serve()));
      call.finish();
      if (call.failure) unverified('has a suite that ends before its tests');
      if (call.failure) failFile(call.failure);
    }
    const late = yield* this.runHooks('after');
    if (late) failFile(late);
  }

  /** @param {Failure | undefined} failure */
  fail(failure) {
    this.failure ??= failure;
  }

  end() {
    if (this.hasEnded) return;
    this.hasEnded = true;
    if (this.id === undefined) return;
    this.fail(this.subtestFailure);
    if (this.isSkipped && this.failure) unverified('fails in a test that it skips');
    const isIgnored = this.isSkipped || this.isTodo;
    record(this.id, this.failure, isIgnored);
    binding.endTest(this.id);
    let above = this.parent;
    while (above && !above.callback) above = above.parent;
    if (above && !isIgnored && this.failure) above.subtestFailure ??= this.failure;
  }

  /**
   * Ends it and all below it.
   * @param {Failure} failure
   * @param {boolean} [sparesWaiting] Whether those that never began count as skipped.
   */
  cancel(failure, sparesWaiting = false) {
    for (const entry of [this.running, ...this.queue.splice(0)])
      entry?.cancel(failure, sparesWaiting);
    if (sparesWaiting && !this.hasStarted) this.isSkipped = true;
    else if (!this.isSkipped) this.fail(failure);
    this.end();
  }
}

module.exports = { Entry, Hook };
