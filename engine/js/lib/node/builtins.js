// Node's built-in modules by name.
'use strict';

const binding = require('binding');
const behaviours = require('node/behaviours');

/** @param {unknown} exports */
function withFiles(exports) {
  require('node/fs/volume').mount();
  return exports;
}

/** @type {Record<string, () => unknown>} */
const MODELLED = {
  assert: () => require('std/assert'),
  'assert/strict': () => require('std/assert/strict'),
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
 * Ends the run for any bare name that we do not model, be it Node's or a package's.
 * @param {string} specifier Not a path.
 * @returns {string | undefined} Its plain name; nothing if this Node has no such module yet.
 */
function findBuiltin(specifier) {
  const name = specifier.replace(/^node:/, '');
  if (!Object.hasOwn(MODELLED, name)) binding.unsupported(`the module '${specifier}'`);
  return behaviours.has(name) ? name : undefined;
}

/** @param {string} name One that findBuiltin gave. */
const loadBuiltin = (name) => MODELLED[name]();

/**
 * For a module that is built on the loader, which is built on this file.
 * @param {string} name
 * @param {() => unknown} load
 */
function addBuiltin(name, load) {
  MODELLED[name] = load;
}

module.exports = { addBuiltin, findBuiltin, loadBuiltin };
