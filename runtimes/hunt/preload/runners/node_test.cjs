// Follows node:test, in the process that runs a file and in the one of `node --test` that starts it.
// Node's internal `Test` class extends the public AsyncResource, which is the way in.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const path = require('node:path');
const { failureOf } = require('./failure.cjs');
const { beforeCall, beforeLookup, whenAssigned } = require('./intercept.cjs');
const { TestFile, markAsInsideTest } = require('./test_file.cjs');

/** @typedef {import('./index.cjs').Test} Test */

/**
 * Node's own object for a test, a suite, a hook, a file or the root.
 *
 * @typedef {object} NodeTest
 * @property {string} name
 * @property {NodeTest | null} parent
 * @property {string} [entryFile]
 * @property {() => void} fn
 * @property {boolean} passed
 * @property {boolean} skipped
 * @property {boolean} isTodo
 * @property {any} error
 * @property {{line: number}} [loc]
 */

// How Node mentions an error that no running test is there to take.
const LATE_ERROR =
  /^\w+: (?:Test "(?<title>.*?)"(?: at .*:(?<line>\d+):\d+)?|.*?) generated asynchronous activity after the test ended\. This activity created the error "(?<error>.*)" (?:and would|which triggered)/s;

/**
 * @param {NodeTest} node
 * @param {string} className
 * @returns {boolean}
 */
function isA(node, className) {
  // Node 18 has subclasses of its own, such as ItTest.
  for (let type = node.constructor; type; type = Object.getPrototypeOf(type)) {
    if (type.name === className) return true;
  }
  return false;
}

/**
 * @param {NodeTest | null} node
 * @returns {boolean}
 */
function ranOutOfTime(node) {
  const { failureType, cause } = node?.error ?? {};
  if (failureType === 'cancelledByParent') return ranOutOfTime(node?.parent ?? null);
  if (failureType === 'hookFailed') return /^test timed out after/.test(String(cause));
  return failureType === 'testTimeoutFailure';
}

/** @param {NodeTest} node */
function failureIn(node) {
  const { error } = node;
  const hook = /^failed running (\w+) hook/.exec(error.message)?.[1];
  const thrown = error.code === 'ERR_TEST_FAILURE' ? error.cause : error;
  return failureOf(thrown, { hook, timedOut: ranOutOfTime(node) });
}

/** @param {NodeTest} node */
function isToBlame({ error, passed, isTodo }) {
  return Boolean(error) && !passed && !isTodo && error.failureType !== 'subtestsFailed';
}

class NodeTestWatcher {
  #host;
  #patched = false;
  /** @type {Map<string, TestFile>} */
  #files = new Map();
  /** @type {Map<NodeTest, {file: TestFile, test: Test, started?: boolean}>} */
  #known = new Map();

  /** @param {import('./index.cjs').Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {NodeTest} node Still in its constructor, with the user's call on the stack. */
  constructed(node) {
    if (!isA(node, 'Test') || !('subtests' in node)) return;
    if (!this.#patched) this.#patch(node);
    if (node.parent === null) return;
    if (isA(node, 'FileTest')) this.#declareFile(node);
    else this.#declare(node, node.parent);
  }

  /** @param {NodeTest} root The first that Node makes. */
  #patch(root) {
    this.#patched = true;
    const prototype = Object.getPrototypeOf(root);
    if (typeof prototype.run !== 'function' || typeof prototype.postRun !== 'function') return;
    beforeLookup(prototype, 'run', (node) => this.#run(node));
    beforeLookup(prototype, 'postRun', (node) => this.#settle(node));
    // An error can still arrive between a test's end and its turn in the report.
    beforeLookup(prototype, 'finalize', (node) => this.#settle(node));
    beforeCall(root, 'diagnostic', (_, message) => this.#noteLateError(root, message));
  }

  /** @param {string} name */
  #fileNamed(name) {
    const absolute = path.resolve(name);
    const file = this.#files.get(absolute) ?? new TestFile(this.#host, 'node:test', absolute);
    this.#files.set(absolute, file);
    return file;
  }

  /** @param {NodeTest} node */
  #fileOf(node) {
    return this.#fileNamed(node.entryFile ?? process.argv[1] ?? '[eval]');
  }

  /** @param {NodeTest} node Stands for the process that runs a file. */
  #declareFile(node) {
    const file = this.#fileNamed(node.name);
    this.#known.set(node, { file, test: file.whole });
    if (!file.isChosen(file.whole)) node.fn = () => {};
  }

  /**
   * @param {NodeTest} node
   * @param {NodeTest} parent
   */
  #declare(node, parent) {
    markAsInsideTest(process.env);
    const outer = this.#known.get(parent);
    const file = outer?.file ?? this.#fileOf(node);
    const titles = [outer?.test.name ?? '', node.name];
    const place = this.#host.userPlace();
    const test = isA(node, 'Suite') ? file.suite(titles, place) : file.declare(titles, place);
    this.#known.set(node, { file, test });
    // Subtests are steps of the test that starts them, which may depend on each.
    if (outer?.started || file.isChosen(test)) return;
    node.skipped = true;
    node.fn = () => {};
  }

  /** @param {NodeTest} node */
  #run(node) {
    const entry = this.#known.get(node);
    if (!entry || node.skipped || isA(node, 'FileTest')) return;
    entry.started = true;
    entry.file.start(entry.test);
  }

  /** @param {NodeTest} node */
  #settle(node) {
    const entry = this.#known.get(node);
    if (!entry) return this.#noteRootHooks(node);
    const { file, test, started } = entry;
    if (!isToBlame(node)) {
      file.end(test, node.skipped || node.isTodo ? 'skipped' : 'passed');
    } else if (test === file.whole && 'exitCode' in node.error) {
      const { signal, exitCode } = node.error;
      file.fail(test, failureOf(`its process ended with ${signal ?? `code ${exitCode}`}`));
    } else if (started || node.error.failureType !== 'cancelledByParent') {
      file.fail(test, failureIn(node));
    }
  }

  /**
   * @param {NodeTest} root
   * @param {string} message
   */
  #noteLateError(root, message) {
    const late = LATE_ERROR.exec(message)?.groups;
    if (!late) return;
    const culprit = [...this.#known].findLast(
      ([node, { started }]) =>
        started && node.name === late.title && (!late.line || node.loc?.line === Number(late.line)),
    )?.[1];
    const file = culprit?.file ?? this.#fileOf(root);
    const error = late.error.replace(/^(Assertion)?Error( \[\w+\])?: /, '');
    file.fail(culprit?.test ?? file.whole, failureOf(culprit ? `after it ended: ${error}` : error));
  }

  /** @param {NodeTest & {hooks?: {after?: NodeTest[]}}} root */
  #noteRootHooks(root) {
    const error = root.parent === null && root.hooks?.after?.find((hook) => hook.error)?.error;
    if (!error) return;
    const file = this.#fileOf(root);
    const timedOut = /^test timed out after/.test(error.message);
    file.fail(file.whole, failureOf(error.cause, { hook: 'after', timedOut }));
  }
}

/** @param {import('./index.cjs').Host} host */
function watchNodeTest(host) {
  const watcher = new NodeTestWatcher(host);
  whenAssigned(AsyncResource.prototype, 'waitingOn', (node) => watcher.constructed(node));
}

module.exports = { watchNodeTest };
