// The `process` object.
'use strict';

const binding = require('binding');
const { addClock, readMicros } = require('clocks');
const { unverified } = require('members/doubt');
const { checkCall, guard } = require('members/guard');
const behaviours = require('node/behaviours');
const { createOutput } = require('node/stdio');
const { emitWarning, noteWarningListener, printWarning } = require('node/warnings');
const {
  define,
  defineComputed,
  defineLazy,
  defineMachineFacts,
  defineUnmodelled,
} = require('properties');
const EventEmitter = require('std/events');

/** @type {any} */
const process = new EventEmitter();
define(process, Symbol.toStringTag, 'process');

/** @type {unknown} */
let exitCode;
Object.defineProperty(process, 'exitCode', {
  configurable: true,
  enumerable: true,
  get: () => exitCode,
  set(code) {
    if (behaviours.validatesExitCode && code !== undefined && code !== null) {
      if (typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)))
        code = Number(code);
      if (!Number.isInteger(code)) require('std/validators').validateInteger(code, 'code');
    }
    exitCode = code;
    binding.exitCode(Number(code) | 0);
  },
});
defineComputed(process, '_exiting', () => binding.exiting());

/** @param {unknown} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  if (!binding.exiting()) {
    binding.exiting(true);
    process.emit('exit', exitCode || 0);
  }
  binding.exit();
}

/** @param {[number, number]} [since] */
function hrtime(since) {
  if (since !== undefined) checkCall('hrtime', [since], 'process');
  const nanos = readMicros() * 1000 - (since ? since[0] * 1e9 + since[1] : 0);
  return [Math.floor(nanos / 1e9), nanos % 1e9];
}
hrtime.bigint = () => BigInt(readMicros()) * 1000n;
addClock(hrtime, 'bigint', { type: 'bigint', micros: (nanos) => Math.floor(nanos / 1000) });

function createEnvironment() {
  return new Proxy(binding.env(), {
    get(variables, name) {
      if (typeof name === 'string' && !(name in variables)) {
        binding.noteAssumption(`the environment variable ${name} is not set`);
      }
      if (name === 'constructor') unverified('reads process.env.constructor');
      return Reflect.get(variables, name);
    },
    set(variables, name, value) {
      if (typeof name !== 'string' || !/^[^\0=]+$/.test(name) || name === 'TZ')
        unverified(`sets the environment variable '${String(name)}'`);
      return Reflect.set(variables, name, `${value}`);
    },
    defineProperty(variables, name, property) {
      unverified('defines a property of process.env');
      return Reflect.defineProperty(variables, name, property);
    },
    has(variables, name) {
      if (!(name in variables))
        binding.noteAssumption(`the environment variable ${String(name)} is not set`);
      return name in variables;
    },
    getOwnPropertyDescriptor(variables, name) {
      if (!(name in variables))
        binding.noteAssumption(`the environment variable ${String(name)} is not set`);
      return Reflect.getOwnPropertyDescriptor(variables, name);
    },
    ownKeys(variables) {
      binding.noteGap('the script lists its environment');
      return Reflect.ownKeys(variables);
    },
  });
}

const EXECUTABLE = '/usr/bin/node';
Object.assign(process, {
  stdout: createOutput(1, 'process.stdout'),
  stderr: createOutput(2, 'process.stderr'),
  nextTick: binding.nextTick,
  exit,
  reallyExit: (/** @type {number} */ code) => (binding.exitCode(code), binding.exit()),
  hrtime,
  uptime: () => readMicros() / 1e6,
  cwd() {
    binding.noteGap('the script reads process.cwd(), which depends on the machine');
    return binding.cwd;
  },
  emitWarning,
});
defineLazy(process, 'argv', () => [EXECUTABLE, binding.entry(), ...binding.argv()], true);
defineLazy(process, 'env', createEnvironment, true);
defineMachineFacts(process, 'process', {
  title: 'node',
  release: { name: 'node' },
  execArgv: [],
  pid: 4242,
  ppid: 4241,
  platform: 'linux',
  arch: 'x64',
  execPath: EXECUTABLE,
  argv0: 'node',
  version: `v${behaviours.version}`,
  versions: { node: behaviours.version },
});
defineUnmodelled(
  process,
  'process.',
  `abort binding chdir cpuUsage dlopen getActiveResourcesInfo getBuiltinModule getgid getuid kill
   memoryUsage resourceUsage setUncaughtExceptionCaptureCallback umask _getActiveHandles
   _getActiveRequests _rawDebug _tickCallback _fatalException`,
);
defineUnmodelled(process, 'process.', 'stdin config features report', 'object');

process.on('warning', printWarning);
for (const method of ['addListener', 'prependListener']) {
  /** @type {(name: unknown, listener: Function) => unknown} */
  const add = (name, listener) => {
    if (name === 'multipleResolves') binding.unsupported('the multipleResolves event');
    if (name === 'warning') noteWarningListener();
    if (typeof name === 'string' && name.startsWith('SIG'))
      binding.noteAssumption('the process gets no signal');
    return EventEmitter.prototype[method].call(process, name, listener);
  };
  define(process, method, add);
}
define(process, 'on', process.addListener);

guard(process.stdout, 'process.stdout');
guard(process.stderr, 'process.stderr');
module.exports = guard(process, 'process');
