// Node's built-in modules by name.
'use strict';

const binding = require('binding');
const host = require('host');
const behaviours = require('node/behaviours');

const NEEDS_PREFIX = /^(sea|sqlite|test)(\/|$)/;

/** @param {unknown} exports */
function withFiles(exports) {
  require('node/fs/volume').mount();
  return exports;
}

/** @type {Record<string, () => unknown>} */
const MODELLED = {
  assert: () => require('std/assert'),
  'assert/strict': () => require('std/assert/strict'),
  async_hooks: () => require('node/async_hooks'),
  buffer: () => require('node/buffer'),
  console: () => require('node/globals').console,
  events: () => require('std/events'),
  fs: () => withFiles(require('node/fs')),
  'fs/promises': () => withFiles(require('node/fs/promises')),
  os: () => require('node/small_modules').os,
  path: () => require('std/path'),
  'path/posix': () => require('std/path'),
  perf_hooks: () => require('node/small_modules').perfHooks,
  process: () => require('node/process'),
  timers: () => Reflect.get(require('node/timers'), 'module'),
  'timers/promises': () => require('node/timer_promises'),
  url: () => require('node/url').module,
  util: () => require('std/util'),
  'util/types': () => require('std/util/types'),
  worker_threads: () => require('node/small_modules').workerThreads,
};

/**
 * @param {string} specifier
 * @returns {string | undefined} Its plain name, if this Node has such a module.
 */
function findBuiltin(specifier) {
  const name = specifier.replace(/^node:/, '');
  if (name === specifier && NEEDS_PREFIX.test(name)) return undefined;
  if (Object.hasOwn(MODELLED, name)) return behaviours.has(name) ? name : undefined;
  const shape = binding.describeMember(host.unmodelledRecording, 'modules', host.nodeMajor, name);
  if (shape?.startsWith('?')) binding.warn(`only some releases of this Node have '${specifier}'`);
  return shape === undefined ? undefined : name;
}

/** @type {(name: string) => unknown} Takes a name that findBuiltin gave. */
const loadBuiltin = (name) =>
  Object.hasOwn(MODELLED, name)
    ? MODELLED[name]()
    : require('unmodelled').standInModule(name, loadBuiltin);

/**
 * For a module that is built on the loader, which is built on this file.
 * @param {string} name
 * @param {() => unknown} load
 */
function addBuiltin(name, load) {
  MODELLED[name] = load;
}

module.exports = { addBuiltin, findBuiltin, loadBuiltin };
