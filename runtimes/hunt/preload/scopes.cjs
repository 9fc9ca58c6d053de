// Points are counted within a scope: one test, or all that is outside tests. So a point keeps its
// name whatever other tests do, and whichever of them run. A child process or a worker continues
// the scope that started it.
'use strict';
const { ChildProcess } = require('node:child_process');
const { getEnvironmentData, setEnvironmentData } = require('node:worker_threads');
const { relative } = require('./plan.cjs');

/** @typedef {import('./runners/index.cjs').Test} Test */
/** @typedef {{file: string, name: string}} Owner A test, or with no name a file. */
/** @typedef {{key: string, owner?: Owner}} Heritage */

const HERITAGE = 'TICKWISE_SCOPE';
const environment = process.env;

class Scope {
  /** @type {Map<string, number>} */
  #counts = new Map();
  ended = false;

  /** @param {Heritage} heritage */
  constructor({ key, owner }) {
    this.key = key;
    this.owner = owner;
    this.isTest = Boolean(owner?.name);
  }

  /**
   * @param {string} thing
   * @returns {number} How often it has been counted, this time included.
   */
  count(thing) {
    const count = (this.#counts.get(thing) ?? 0) + 1;
    this.#counts.set(thing, count);
    return count;
  }
}

const inherited = /** @type {string | undefined} */ (
  getEnvironmentData(HERITAGE) ?? environment[HERITAGE]
);
const base = new Scope(inherited ? JSON.parse(inherited) : { key: '' });
/** @type {Map<Test, Scope>} */
const running = new Map();
let current = base;
let hasRunner = false;
/** @type {string | undefined} */
let forNextProcess;

/** @param {Scope} scope */
function settle(scope) {
  current = scope;
  // For children that are started synchronously, which async_hooks does not see.
  if (scope.key === '') delete environment[HERITAGE];
  else environment[HERITAGE] = JSON.stringify({ key: scope.key, owner: scope.owner });
}

/** @param {Test} test */
function enter(test) {
  const owner = { file: relative(test.file), name: test.name };
  const scope = new Scope({ key: `${owner.file} ${owner.name}`, owner });
  running.set(test, scope);
  settle(scope);
}

/** @param {Test} test */
function leave(test) {
  const scope = running.get(test);
  if (scope) scope.ended = true;
  running.delete(test);
  settle([...running.values()].at(-1) ?? base);
}

/**
 * Tests can overlap. A callback belongs to the one that asked for it, while that lasts.
 *
 * @param {Scope} scope
 */
function resume(scope) {
  if (scope !== base && !scope.ended) current = scope;
}

/**
 * Outside tests, several files may share one scope, and each then owns its own points.
 *
 * @param {Scope} scope
 */
function isSharedByFiles(scope) {
  return !scope.isTest && (scope.key === '' || hasRunner);
}

/**
 * Call it as a process or a worker is made.
 *
 * @param {'PROCESSWRAP' | 'WORKER'} type
 * @param {Heritage} [heritage] Absent for one that a runner makes for itself.
 */
function bequeath(type, heritage) {
  const text = heritage && JSON.stringify(heritage);
  if (type === 'WORKER') setEnvironmentData(HERITAGE, text ?? inherited ?? '');
  else forNextProcess = text;
}

// A child's environment is fixed before its handle is made, and the test may have replaced it.
const prototype = /** @type {any} */ (ChildProcess.prototype);
prototype.spawn = new Proxy(prototype.spawn, {
  apply(spawn, child, [options]) {
    if (forNextProcess && options?.envPairs) {
      /** @type {string[]} */
      const pairs = options.envPairs;
      const others = pairs.filter((pair) => !pair.startsWith(`${HERITAGE}=`));
      options.envPairs = [...others, `${HERITAGE}=${forNextProcess}`];
    }
    forNextProcess = undefined;
    return Reflect.apply(spawn, child, [options]);
  },
});

module.exports = {
  Scope,
  current: () => current,
  noteRunner: () => void (hasRunner = true),
  enter,
  leave,
  resume,
  isSharedByFiles,
  bequeath,
};
