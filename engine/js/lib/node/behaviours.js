// What a script sees of each Node beyond its loop: the oldest in full, then what each one changed.
'use strict';

const { profile } = require('binding');

const KIB = 1024;

const WEB_GLOBALS = `Blob BroadcastChannel FormData Headers ReadableStream Request Response
  TransformStream WritableStream`;
const SET_METHODS = `difference intersection isDisjointFrom isSubsetOf isSupersetOf
  symmetricDifference union`.replace(/\w+/g, 'Set.prototype.$&');
const MAP_UPSERTS = 'Map.prototype.getOrInsert Map.prototype.getOrInsertComputed';

const NODE_8 = {
  version: '8.10.0',
  /** Globals, modules and members that do not exist yet. */
  lacks: `queueMicrotask TextEncoder TextDecoder URL AbortController AbortSignal
    Event EventTarget MessageChannel MessagePort performance atob btoa structuredClone DOMException
    CustomEvent fetch Iterator navigator
    node: worker_threads fs/promises timers/promises assert/strict util/types path/posix
    fs.promises timers.promises hrtime.bigint timeout.refresh timeout.hasRef timeout.toPrimitive
    immediate.ref immediate.hasRef Symbol.dispose Promise.prototype.finally Promise.allSettled
    Promise.any Promise.withResolvers Promise.try Array.fromAsync Object.groupBy URLSearchParams
    MessageEvent Array.prototype.with File PerformanceObserver crypto Symbol.asyncDispose Map.groupBy
    WebSocket Error.isError Math.f16round RegExp.escape Math.sumPrecise ${WEB_GLOBALS} ${SET_METHODS}
    ${MAP_UPSERTS}`.split(/\s+/),
  /** Features of source_features.cc that it lacks, and that we cannot take away. */
  lacksLanguage: `asyncIteration bareCatch BigInt privateField globalThis flat flatMap fromEntries
    matchAll optionalChaining logicalAssignment at hasOwn replaceAll AggregateError findLast
    findLastIndex toSorted toReversed toSpliced isWellFormed toWellFormed trimEnd trimStart`.split(
    /\s+/,
  ),

  /** Resolving with a settled promise takes no job, where later versions take two. */
  adoptsSettledPromiseAtOnce: true,
  /** `await` wraps even a native promise in a new one. */
  awaitWrapsPromises: false,
  /** `yield*` in an async generator awaits each value again. */
  delegationAwaitsValues: true,
  rejectionIsFatal: false,
  rejectionHandledIsATick: true,
  /** A rejection that a listener causes is reported before any tick that it queued. */
  roundTakesNewRejections: true,
  /** After a fatal error, process.exitCode is 1 and an exit listener can change it. */
  fatalErrorSetsExitCode: false,
  tellsExceptionOrigin: false,
  hasExceptionMonitor: false,
  validatesExitCode: false,

  warnsOfDelayOverflow: false,
  warnsOfNegativeAndNaNDelay: false,
  timerCallbackErrorHasCode: false,
  /** Whether `_destroyed` is kept up to date without async hooks. */
  marksTimersDestroyed: false,
  timerPromisesValidateDelay: false,

  /** Bytes for each read of fs.readFile, and of its promise form. */
  readChunk: 8 * KIB,
  promiseReadChunk: 16 * KIB,
  promiseReadsUntilEmpty: true,
  /** readFile and writeFile of a small file are one pool job. */
  wholeFileInOneJob: false,
  warnsOfFsPromises: false,

  hasEsModules: false,
  hasTopLevelAwait: false,
  /** If its graph has a CommonJS file, the main ES module does not run in the poll phase. */
  commonJsImportMovesMain: true,
  /** A .js file outside a "type": "module" package may be an ES module. */
  detectsModuleSyntax: false,
  requiresEsModules: false,
  hasImportMetaPaths: false,
  /** The keywords of `import ... assert {}` and `import ... with {}`. */
  acceptsImportAssert: false,
  acceptsImportWith: false,
  /** Pool jobs that import() takes to read a file. */
  importPoolJobs: 4,
  /** Microtasks before import() evaluates a module, and between that and its result. */
  importJobs: [0, 0],
  /** Microtasks between a throw in the main module and uncaughtException. */
  mainModuleFailureJobs: 0,
  /** The exit listener is told 13 when the main module never finishes. */
  tellsUnsettledExitCode: false,
  /** A MessagePort is an EventTarget with `on`, rather than an EventEmitter. */
  portIsEventTarget: false,
};

/** @type {Record<string, Partial<typeof NODE_8> & {adds?: string, addsLanguage?: string}>} */
const CHANGES = {
  node8: {},
  node10: {
    version: '10.22.0',
    adds: `URL URLSearchParams fs.promises hrtime.bigint timeout.refresh immediate.ref
      Promise.prototype.finally`,
    addsLanguage: 'asyncIteration bareCatch BigInt trimEnd trimStart',
    adoptsSettledPromiseAtOnce: false,
    awaitWrapsPromises: true,
    rejectionHandledIsATick: false,
    roundTakesNewRejections: false,
    fatalErrorSetsExitCode: true,
    tellsExceptionOrigin: true,
    warnsOfDelayOverflow: true,
    timerCallbackErrorHasCode: true,
    warnsOfFsPromises: true,
  },
  node12: {
    version: '12.22.6',
    adds: `queueMicrotask TextEncoder TextDecoder worker_threads timeout.hasRef
      timeout.toPrimitive immediate.hasRef Promise.allSettled`,
    addsLanguage: 'privateField globalThis flat flatMap fromEntries matchAll',
    awaitWrapsPromises: false,
    hasExceptionMonitor: true,
    marksTimersDestroyed: true,
    readChunk: 512 * KIB,
    warnsOfFsPromises: false,
    hasEsModules: true,
    importJobs: [18, 4],
    mainModuleFailureJobs: 2,
  },
  node14: {
    version: '14.20.1',
    adds: 'node: fs/promises',
    addsLanguage: 'optionalChaining',
    promiseReadChunk: 512 * KIB,
    promiseReadsUntilEmpty: false,
    hasTopLevelAwait: true,
    importJobs: [15, 5],
    mainModuleFailureJobs: 3,
    portIsEventTarget: true,
  },
  node16: {
    version: '16.20.2',
    adds: `AbortController AbortSignal Event EventTarget MessageChannel MessagePort performance atob
      btoa timers/promises assert/strict util/types path/posix Promise.any MessageEvent`,
    addsLanguage: 'logicalAssignment at hasOwn replaceAll AggregateError',
    rejectionIsFatal: true,
    acceptsImportAssert: true,
    importJobs: [20, 10],
    mainModuleFailureJobs: 8,
  },
  node18: {
    version: '18.16.1',
    adds: `structuredClone DOMException fetch ${WEB_GLOBALS}`,
    addsLanguage: 'findLast findLastIndex',
    importJobs: [19, 8],
    mainModuleFailureJobs: 6,
  },
  node20: {
    version: '20.20.2',
    adds: `CustomEvent Symbol.dispose Symbol.asyncDispose Array.prototype.with File
      PerformanceObserver crypto`,
    addsLanguage: 'toSorted toReversed toSpliced isWellFormed toWellFormed',
    delegationAwaitsValues: false,
    validatesExitCode: true,
    timerPromisesValidateDelay: true,
    detectsModuleSyntax: true,
    requiresEsModules: true,
    hasImportMetaPaths: true,
    acceptsImportWith: true,
    importJobs: [16, 5],
    mainModuleFailureJobs: 3,
  },
  node22: {
    version: '22.22.3',
    adds: `Iterator navigator timers.promises Promise.withResolvers Array.fromAsync Object.groupBy
      Map.groupBy WebSocket ${SET_METHODS}`,
    commonJsImportMovesMain: false,
    acceptsImportAssert: false,
    importPoolJobs: 0,
    importJobs: [8, 6],
    mainModuleFailureJobs: 4,
    tellsUnsettledExitCode: true,
  },
  node24: {
    version: '24.16.0',
    adds: 'Promise.try Error.isError Math.f16round RegExp.escape',
    warnsOfNegativeAndNaNDelay: true,
    importJobs: [5, 6],
  },
  node26: { version: '26.10.0', adds: MAP_UPSERTS, wholeFileInOneJob: true },
};

if (!(profile in CHANGES)) throw new Error(`no behaviours are listed for ${profile}`);
const behaviours = { ...NODE_8 };
/** @type {(names: string[], added?: string) => string[]} */
const without = (names, added = '') => names.filter((name) => !added.split(/\s+/).includes(name));
for (const [name, { adds, addsLanguage, ...changes }] of Object.entries(CHANGES)) {
  Object.assign(behaviours, changes);
  behaviours.lacks = without(behaviours.lacks, adds);
  behaviours.lacksLanguage = without(behaviours.lacksLanguage, addsLanguage);
  if (name === profile) break;
}

module.exports = {
  ...behaviours,
  /** @param {string} name One of those in `lacks`, or anything that every Node has. */
  has: (name) => !behaviours.lacks.includes(name),
};
