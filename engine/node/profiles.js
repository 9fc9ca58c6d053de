// The one definition of the Node profiles: the oldest Node in full, then what each later one
// changed. The JavaScript library loads this file, the build turns it into C++ (print_profiles.js),
// and tools/runtimes reads its `packages` lines. docs/development.md says how to add a profile.
'use strict';

const KIB = 1024;

/** libuv's part of the loop, from each release that changed it. profile.h explains the fields. */
const LIBUVS = {
  uv43: {
    since: '1.0.0',
    retriesPendingAfterPoll: false,
    timersEndIteration: false,
    fixesDueTimerHandles: false,
  },
  uv44: { since: '1.44.2', retriesPendingAfterPoll: true },
  uv45: { since: '1.45.0', timersEndIteration: true },
  uv48: { since: '1.48.0', fixesDueTimerHandles: true },
};

/** Node's part of the loop. profile.h explains the fields, in this order. */
const NODE_8_LOOP = {
  drainsBetweenCallbacks: false,
  firstPollNeverBlocks: false,
  drainsAfterMainThrows: false,
  checkEntryDrain: 'Never',
  hasRefreshAndImmediateRef: false,
  intervalCountsFromStart: false,
  fatalErrorKeepsExitCode: false,
  resumesInATick: true,
  rejectionQueuesATick: true,
  mainModuleRunsInPoll: true,
  readFileJobs: 4,
};

const NODE_8 = {
  /** What it was measured on, and the first and last major version that it stands for. */
  release: { node: '', libuv: '', majors: [0, 0] },
  /** A build on conda-forge. Those link a shared libuv, which must be of the same era. */
  packages: '',
  ...NODE_8_LOOP,

  /** Modules that do not exist yet. engine/js/lib/node/recorded_members.txt has their members. */
  lacks: `node: worker_threads fs/promises timers/promises assert/strict util/types
    path/posix`.split(/\s+/),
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
  /** If `return` is given a promise that rejects, `yield*` passes the reason to `next`. */
  delegationMisroutesRejection: false,
  /** `for await` and `yield*` close a synchronous iterator that fails them. */
  closesSyncIterators: false,
  /** AsyncLocalStorage is built on V8's continuations, rather than on hooks. */
  hasContextFrames: false,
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
  /** What FileHandle's read and write give has no prototype. */
  givesBareFsResults: false,

  /** Of a stream's queue. */
  highWaterMark: 16 * KIB,
  /** A write above that mark returns false even if it ends at once. */
  countsWriteBeforeTrying: true,
  writeCallbackGetsNull: false,

  /** An array that is shorter is sorted without a search for its first run. */
  shortestSortWithRun: 2,
  /** The results of `events.on` are `{ done, value }` rather than `{ value, done }`. */
  putsDoneFirst: false,

  hasEsModules: false,
  hasTopLevelAwait: false,
  /** It runs TypeScript by leaving out the types. */
  stripsTypes: false,
  /** The keywords of `import ... assert {}` and `import ... with {}`. */
  acceptsImportAssert: false,
  acceptsImportWith: false,
  /** If its graph has a CommonJS file, the main ES module does not run in the poll phase. */
  commonJsImportMovesMain: true,
  /** A .js file outside a "type": "module" package may be an ES module. */
  detectsModuleSyntax: false,
  requiresEsModules: false,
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

  /** Objects print as `{ a: 1,\n  b: 2 }` and break at 60 columns. */
  hangingBraces: true,
  /** A nested value that spans lines starts after `key: \n`, whatever its width. */
  breaksBeforeMultilineValues: true,
  /** A Map or a Set indents what spans lines inside it. */
  indentsInCollections: false,
  /** Braces go on lines of their own when an entry spans lines, however short it is. */
  breaksAroundMultilineEntries: false,
  /** `%c` takes an argument. */
  hasPercentC: false,
  /** Strings with a single quote are wrapped in another kind of quote. */
  picksQuotes: false,
  /** `Map(1) {` rather than `Map {`. */
  printsCollectionSize: false,
  /** `Uint8Array(2) [` rather than `Uint8Array [`. */
  printsListLength: false,
  /** `[class A]` rather than `[Function: A]`. */
  printsClasses: false,
  /** `Foo [Map]`, `[Object: null prototype]`, and `[Foo]` for an instance that lies too deep. */
  printsTags: false,
  /** `[Function (anonymous)]` rather than `[Function]`. */
  namesAnonymousFunctions: false,
  /** `<ref *1>` and `[Circular *1]` rather than `[Circular]`. */
  numbersCycles: false,
  /** `Symbol(s): 1` rather than `[Symbol(s)]: 1`. */
  bareSymbolKeys: false,
  /** `[byteLength]: 1` rather than `byteLength: 1`. */
  bracketsBufferFields: false,
  /** console.table centres its cells. */
  centresTableCells: true,
  /** Control characters print as `\x01` rather than `\u0001`, and those above ASCII are escaped. */
  hexEscapes: false,
  /** `%s` inspects an object that has no toString of its own. */
  inspectsForPercentS: false,
  /** `console.log(1, 'a')` prints `1 'a'`: strings are bare only after a leading string. */
  quotesAfterNonString: true,
  /** A long string in "Received ..." is cut after it is quoted, and so loses its closing quote. */
  cutsReceivedAfterQuoting: true,
  /** A coded error's name is `TypeError [ERR_X]`. */
  codeInErrorName: true,
  /** A bad callback is ERR_INVALID_CALLBACK rather than ERR_INVALID_ARG_TYPE. */
  hasInvalidCallbackCode: true,
  /** `events.once` returns its promise from an async function, which costs two more jobs. */
  onceIsAsync: false,
  /** A deep comparison's message ends with a line break. */
  diffEndsWithNewline: false,
  /** AssertionError messages have the wording of Node 12 and later. */
  modernAssertMessages: false,
  /** An aborted signal has a `reason`, and an AbortError a `cause`. */
  hasAbortReason: false,
  abortErrorHasCause: false,
};

/** @type {Record<string, Partial<typeof NODE_8> & {adds?: string, addsLanguage?: string}>} */
const CHANGES = {
  node8: {
    release: { node: '8.10.0', libuv: '1.19.1', majors: [8, 8] },
    packages: 'nodejs=8.10.0',
  },
  node10: {
    release: { node: '10.22.0', libuv: '1.39.0', majors: [10, 10] },
    packages: 'nodejs=10.22.0',
    hasRefreshAndImmediateRef: true,
    intervalCountsFromStart: true,
    fatalErrorKeepsExitCode: true,
    resumesInATick: false,
    rejectionQueuesATick: false,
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
    breaksBeforeMultilineValues: false,
    indentsInCollections: true,
    printsTags: true,
  },
  node12: {
    release: { node: '12.22.6', libuv: '1.40.0', majors: [12, 13] },
    packages: 'nodejs=12.22.6',
    drainsBetweenCallbacks: true,
    firstPollNeverBlocks: true,
    drainsAfterMainThrows: true,
    checkEntryDrain: 'Always',
    adds: 'worker_threads',
    addsLanguage: 'privateField globalThis flat flatMap fromEntries matchAll',
    awaitWrapsPromises: false,
    hasExceptionMonitor: true,
    marksTimersDestroyed: true,
    readChunk: 512 * KIB,
    warnsOfFsPromises: false,
    hasEsModules: true,
    importJobs: [18, 4],
    mainModuleFailureJobs: 2,
    hangingBraces: false,
    hasPercentC: true,
    picksQuotes: true,
    printsListLength: true,
    printsClasses: true,
    inspectsForPercentS: true,
    quotesAfterNonString: false,
    codeInErrorName: false,
    modernAssertMessages: true,
  },
  node14: {
    release: { node: '14.20.1', libuv: '1.44.2', majors: [14, 14] },
    packages: 'nodejs=14.20.1',
    adds: 'node: fs/promises',
    addsLanguage: 'optionalChaining',
    promiseReadChunk: 512 * KIB,
    promiseReadsUntilEmpty: false,
    hasTopLevelAwait: true,
    importJobs: [15, 5],
    mainModuleFailureJobs: 3,
    portIsEventTarget: true,
    printsCollectionSize: true,
    namesAnonymousFunctions: true,
    numbersCycles: true,
    hexEscapes: true,
    onceIsAsync: true,
  },
  node16: {
    release: { node: '16.20.2', libuv: '1.44.2', majors: [15, 16] },
    packages: 'nodejs=16 libuv=1.44',
    adds: 'timers/promises assert/strict util/types path/posix',
    addsLanguage: 'logicalAssignment at hasOwn replaceAll AggregateError',
    rejectionIsFatal: true,
    acceptsImportAssert: true,
    importJobs: [20, 10],
    mainModuleFailureJobs: 8,
    breaksAroundMultilineEntries: true,
    hasAbortReason: true,
    abortErrorHasCause: true,
  },
  node18: {
    release: { node: '18.16.1', libuv: '1.44.2', majors: [17, 19] },
    packages: 'nodejs=18 libuv=1.44',
    addsLanguage: 'findLast findLastIndex',
    importJobs: [19, 8],
    mainModuleFailureJobs: 6,
    hasInvalidCallbackCode: false,
  },
  node20: {
    release: { node: '20.20.2', libuv: '1.46.0', majors: [20, 21] },
    packages: 'nodejs=20 libuv=1.46',
    addsLanguage: 'toSorted toReversed toSpliced isWellFormed toWellFormed',
    delegationAwaitsValues: false,
    validatesExitCode: true,
    givesBareFsResults: true,
    centresTableCells: false,
    timerPromisesValidateDelay: true,
    countsWriteBeforeTrying: false,
    writeCallbackGetsNull: true,
    detectsModuleSyntax: true,
    requiresEsModules: true,
    acceptsImportWith: true,
    importJobs: [16, 5],
    mainModuleFailureJobs: 3,
  },
  node22: {
    release: { node: '22.22.3', libuv: '1.52.1', majors: [22, 23] },
    packages: 'nodejs=22.22.3',
    mainModuleRunsInPoll: false,
    delegationMisroutesRejection: true,
    stripsTypes: true,
    highWaterMark: 64 * KIB,
    commonJsImportMovesMain: false,
    acceptsImportAssert: false,
    importPoolJobs: 0,
    importJobs: [8, 6],
    mainModuleFailureJobs: 4,
    tellsUnsettledExitCode: true,
    bracketsBufferFields: true,
    cutsReceivedAfterQuoting: false,
    diffEndsWithNewline: true,
  },
  node24: {
    release: { node: '24.16.0', libuv: '1.52.1', majors: [24, 25] },
    packages: 'nodejs=24.16.0',
    warnsOfNegativeAndNaNDelay: true,
    closesSyncIterators: true,
    hasContextFrames: true,
    importJobs: [5, 6],
    bareSymbolKeys: true,
  },
  node26: {
    release: { node: '26.10.0', libuv: '1.52.1', majors: [26, 26] },
    packages: 'nodejs=26.10.0',
    checkEntryDrain: 'EitherWay',
    readFileJobs: 1,
    wholeFileInOneJob: true,
    shortestSortWithRun: 8,
    putsDoneFirst: true,
  },
};

/** @type {(names: string[], added: string) => string[]} */
function without(names, added) {
  const gone = new Set(added.split(/\s+/));
  return names.filter((name) => !gone.has(name));
}

/**
 * @param {string} wanted A key of CHANGES.
 * @returns {typeof NODE_8} Node 8 with every change up to that profile.
 */
function profileNamed(wanted) {
  if (!(wanted in CHANGES)) throw new Error(`there is no profile ${wanted}`);
  const profile = { ...NODE_8 };
  let [added, addedLanguage] = ['', ''];
  for (const [name, { adds = '', addsLanguage = '', ...changes }] of Object.entries(CHANGES)) {
    Object.assign(profile, changes);
    added += ` ${adds}`;
    addedLanguage += ` ${addsLanguage}`;
    if (name === wanted) break;
  }
  profile.lacks = without(profile.lacks, added);
  profile.lacksLanguage = without(profile.lacksLanguage, addedLanguage);
  return profile;
}

module.exports = { LIBUVS, NODE_8_LOOP, names: Object.keys(CHANGES), profileNamed };
