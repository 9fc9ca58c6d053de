// The `process` object.
'use strict';

const binding = require('binding');
const { addClock, readMicros } = require('clocks');
const { checkCall, guard } = require('members/guard');
const { writeOutput } = require('output');
const behaviours = require('node/behaviours');
const { emitWarning, printWarning } = require('node/warnings');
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

/**
 * A pipe, which Node writes to synchronously.
 * @param {1 | 2} fd
 * @param {string} name
 */
function createOutput(fd, name) {
  /** @type {any} */
  const stream = new EventEmitter();
  /** @type {unknown} */
  let waiting;
  /** @type {(chunk: any, encoding?: any, callback?: any) => boolean} */
  stream.write = function write(chunk, encoding, callback = encoding) {
    if (
      typeof chunk !== 'string' ||
      (typeof encoding === 'string' && !encoding.startsWith('utf'))
    ) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
        throw require('std/errors').codes.ERR_INVALID_ARG_TYPE(
          'chunk',
          ['string', 'Buffer', 'TypedArray', 'DataView'],
          chunk,
        );
      }
      /** @type {any} */
      const Buffer = require('std/buffer').Buffer;
      chunk = Buffer.from(chunk, typeof chunk === 'string' ? encoding : undefined);
    }
    writeOutput(fd, chunk);
    if (typeof callback === 'function') {
      if (callback === waiting)
        binding.noteGap(`Node may join two callbacks of ${name}.write in one tick`);
      waiting = callback;
      binding.nextTick(function afterWrite() {
        waiting = undefined;
        callback();
      });
    }
    return true;
  };
  Object.assign(stream, { fd, writable: true });
  defineMachineFacts(stream, name, {
    bytesWritten: 0,
    writableHighWaterMark: 65536,
    writableLength: 0,
    writableNeedDrain: false,
  });
  defineUnmodelled(stream, `${name}.`, 'end destroy cork uncork pipe setDefaultEncoding');
  return stream;
}

function createEnvironment() {
  return new Proxy(binding.env(), {
    get(variables, name) {
      if (typeof name === 'string' && !(name in variables)) {
        binding.noteAssumption(`the environment variable ${name} is not set`);
      }
      return Reflect.get(variables, name);
    },
    set: (variables, name, value) => Reflect.set(variables, name, `${value}`),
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
for (const method of ['on', 'addListener', 'prependListener']) {
  /** @type {(name: unknown, listener: Function) => unknown} */
  const add = (name, listener) => {
    if (name === 'multipleResolves') binding.unsupported('the multipleResolves event');
    if (typeof name === 'string' && name.startsWith('SIG'))
      binding.noteAssumption('the process gets no signal');
    return EventEmitter.prototype[method].call(process, name, listener);
  };
  define(process, method, add);
}

guard(process.stdout, 'process.stdout');
guard(process.stderr, 'process.stderr');
module.exports = guard(process, 'process');
