// Sets up a Node process, and gives the hooks that node_guest.cc calls. It runs once for many
// scripts, before any of them is known.
'use strict';

const binding = require('binding');
// Before node/globals takes away what this Node lacks.
require('stack_traces');
require('engine_errors');
const { rewriting } = require('clocks');

const host = Object.assign(require('host'), {
  nodeMajor: Number(binding.profile.slice('node'.length)),
  nextTick: binding.nextTick,
  recording: 'node/recorded_members',
  unmodelledRecording: 'node/recorded_unmodelled',
  verified: require('node/verified'),
});
const behaviours = require('node/behaviours');
const process = require('node/process');
const timers = require('node/timers');
Object.assign(host, { process, timers: { ...timers.timers } });

const hooks = require('hooks');
require('node/globals');
const { checkCall } = require('members/guard');
const commonjs = require('node/commonjs');
const esModules = require('node/es_modules');
const { formatOf } = require('node/resolve');
const uncaught = require('node/uncaught');

commonjs.loaders.module = esModules.requireModule;
const { addBuiltin } = require('node/builtins');
addBuiltin('module', () => require('node/module'));
addBuiltin('mocha', () => require('node/testing/mocha').load());
if (host.nodeMajor >= 18) addBuiltin('test', () => require('node/testing/node_test'));

require('members/language').matchLanguage();

const UNSETTLED_EXIT_CODE = 13;
const NEEDS_NO_SCRIPT =
  /^std\/|^node\/(buffer|fs|message_channel|small_modules|testing|timer_promises|url)/;

Object.assign(rewriting, {
  importer: (/** @type {string} */ parent) => (/** @type {unknown} */ specifier) =>
    esModules.importModule(specifier, parent),
});

let entryIsModule = false;

module.exports = {
  ...hooks,
  ...timers.hooks,
  ...uncaught.hooks,
  ...esModules.hooks,
  ...require('node/rejections').hooks,

  /**
   * Earlier runs needed these modules. One that is run now, with no script, is part of the state from
   * which later runs start, so that no path of a search builds and guards it again.
   * @param {string[]} names
   */
  runEarly(names) {
    for (const name of names) if (NEEDS_NO_SCRIPT.test(name)) require(name);
  },

  entryIsModule: () => (entryIsModule = formatOf(binding.entry()) === 'module'),
  main() {
    if (binding.mochaTimeout() !== undefined)
      require('node/testing/mocha').start(esModules.mainIsUnsettled);
    (entryIsModule ? esModules : commonjs).runMain(binding.entry());
  },

  /** @param {'beforeExit' | 'exit' | 'uncaughtException'} name */
  listens(name) {
    if (name === 'uncaughtException') return uncaught.hasListener();
    return process.listenerCount(name) > 0 || (name === 'exit' && esModules.mainIsUnsettled());
  },

  beforeExit: () => void process.emit('beforeExit', binding.exitCode()),

  exit() {
    let code = binding.exitCode();
    if (uncaught.isDying()) {
      if (behaviours.fatalErrorSetsExitCode) process.exitCode = code;
    } else if (code === 0 && esModules.mainIsUnsettled()) {
      process.exitCode = UNSETTLED_EXIT_CODE;
      if (behaviours.tellsUnsettledExitCode) code = UNSETTLED_EXIT_CODE;
      binding.write(2, 'Warning: Detected unsettled top-level await\n');
    }
    process.emit('exit', code);
    if (uncaught.isDying() && !behaviours.fatalErrorSetsExitCode) binding.exitCode(code);
  },

  /** @param {unknown} callback */
  refuseTick(callback) {
    checkCall('nextTick', [callback], 'process');
    require('std/errors').asVerified(() => require('std/validators').validateCallback(callback));
  },

  /** @param {unknown} callback */
  refuseMicrotask(callback) {
    checkCall('queueMicrotask', [callback]);
    const { validateFunction } = require('std/validators');
    require('std/errors').asVerified(() => validateFunction(callback, 'callback'));
  },
};
