// The verified globals, and members of `process`, the console, timers and the module system.
'use strict';

const REFUSED_CALLBACK = '(notCallback, count?) since 12';
const START_TIMER = `(callback, delay?, ...any); ${REFUSED_CALLBACK}; checks itself`;
const START_IMMEDIATE = `(callback, ...any); ${REFUSED_CALLBACK}; checks itself`;
const timers = {
  setTimeout: START_TIMER,
  setInterval: START_TIMER,
  setImmediate: START_IMMEDIATE,
  clearTimeout: '(timeout|immediate|primitive?); checks itself',
  clearInterval: '(timeout|immediate|primitive?); checks itself',
  clearImmediate: '(immediate|falsy?); (timeout) since 24; checks itself',
};
const replaceable = (/** @type {Record<string, string>} */ rules) => {
  const copy = { ...rules };
  for (const name of Object.keys(copy)) copy[name] += '; replace';
  return copy;
};

const PROMISIFIED = { '[nodejs.util.promisify.custom]': 'read; since 12' };
const TIMER_METHOD = '(...any); replace';
const PRINT = '(...any); replace';
const LISTEN = '(processEvent, function)';
const OUTPUT = {
  fd: 'read',
  writable: 'read',
  write: '(string|bytes, callback?); (string, encoding, callback?); method',
  emit: '',
  eventNames: '',
  listenerCount: '',
  listeners: '',
  rawListeners: '',
  removeAllListeners: '',
};

const members = {
  globalThis: replaceable({
    ...timers,
    '[Symbol.toStringTag]': 'read',
    AbortController: 'new ()',
    AbortSignal: 'read',
    Buffer: 'read',
    CustomEvent: 'read',
    DOMException: 'new (string?, errorName?)',
    Event: 'new (string, eventInit?)',
    EventTarget: 'new ()',
    MessageChannel: 'new ()',
    MessagePort: 'read',
    TextDecoder: 'new (utf8?, decoderOptions?)',
    TextEncoder: 'new ()',
    URL: 'new (fileHref|url); new (plainPath, fileHref|url)',
    atob: '(base64)',
    btoa: '(latin1)',
    console: 'read',
    global: 'read',
    performance: 'read',
    process: 'read',
    queueMicrotask: `(callback); ${REFUSED_CALLBACK}; checks itself`,
    structuredClone: '(any)',
  }),
  setTimeout: PROMISIFIED,
  setImmediate: PROMISIFIED,
  timers: { ...timers, promises: 'read' },
  'timers/promises': {
    setTimeout: '(count?, any?, timerOptions?); (fraction|numeral, any?, timerOptions?)',
    setImmediate: '(any?, timerOptions?)',
    setInterval: '(count?, any?, timerOptions?)',
    scheduler: 'read',
  },
  'Scheduler#': { wait: '(count, waitOptions?)', yield: '()' },
  'Timeout#': {
    '[Symbol.toPrimitive]': 'read',
    '[nodejs.dispose]': '()',
    _destroyed: 'read',
    _idleTimeout: 'write: unenrolled',
    _onTimeout: 'write: callback|null',
    _repeat: 'write: null',
    close: '(...any)',
    hasRef: '(...any)',
    ref: TIMER_METHOD,
    refresh: TIMER_METHOD,
    unref: TIMER_METHOD,
  },
  'Immediate#': {
    '[nodejs.dispose]': '()',
    _destroyed: 'read',
    _onImmediate: 'read',
    hasRef: '(...any)',
    ref: TIMER_METHOD,
    unref: TIMER_METHOD,
  },

  process: {
    '[Symbol.toStringTag]': 'read',
    _exiting: 'read',
    argv: 'read',
    cwd: '()',
    emitWarning: '(string, string?, string?); (string, warningOptions); (error)',
    env: 'read',
    exit: '(integer?)',
    exitCode: 'write: integer|undefined; unrecorded',
    hrtime: '(hrtime?); checks itself',
    nextTick: START_IMMEDIATE,
    stderr: 'read',
    stdout: 'read',
    uptime: '()',
    addListener: LISTEN,
    on: LISTEN,
    prependListener: LISTEN,
    listenerCount: '(processEvent)',
    eventNames: '',
    listeners: '',
    rawListeners: '',
  },
  'process.hrtime': { bigint: '(...any); replace' },
  'process.stdout': OUTPUT,
  'process.stderr': OUTPUT,
  performance: { now: '(...any); replace' },
  perf_hooks: { performance: 'read' },
  os: { EOL: 'read', tmpdir: '()' },

  console: {
    assert: `${PRINT}; since 10`,
    clear: '()',
    count: '(string?)',
    countReset: '(string?)',
    debug: PRINT,
    dir: '(any, inspectOptions?)',
    error: PRINT,
    group: '(...any)',
    groupCollapsed: '(...any)',
    groupEnd: '(...any)',
    info: PRINT,
    log: PRINT,
    table: '(any, names?); since 12',
    time: '(string?)',
    timeEnd: '(string?)',
    timeLog: '(string?, ...any)',
    trace: '(...any)',
    warn: PRINT,
  },

  require: { cache: 'read', main: 'read', resolve: '(specifier); checks itself' },
  'Module#': {
    children: 'read',
    exports: 'replace',
    filename: 'read',
    id: 'read',
    loaded: 'read',
    parent: 'read',
    path: 'read',
    require: '(specifier)',
  },
  'import.meta': {
    dirname: 'read',
    filename: 'read',
    main: 'read',
    resolve: '(specifier)',
    url: 'read',
  },
  module: { createRequire: '(fileHref|url|absolutePath)' },
};

const options = {
  timerOptions: { signal: 'signal', ref: 'boolean' },
  waitOptions: { signal: 'signal' },
  warningOptions: { type: 'string', code: 'string', detail: 'string' },
};

module.exports = { members, options };
