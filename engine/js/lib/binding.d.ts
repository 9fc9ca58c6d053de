// The native functions. Each one but `library` and `classId` needs a running script.

/* eslint-disable @typescript-eslint/no-explicit-any, @typescript-eslint/no-unsafe-function-type -- they pass on whatever a script gives */

// realm.cc
export const profile: string;
export function library(name: string): Function | undefined;

// common_bindings.cc
export const cwd: string;
export function classId(value: unknown): number;
/** 0 is pending, 1 fulfilled and 2 rejected. */
export function promiseState(promise: unknown): [state: number, result: unknown];
export function write(fd: 1 | 2, chunk: string | ArrayBuffer): void;
/** Ends the run with "Tickwise does not model `what`". */
export function unsupported(what: string): never;
export function invalidSource(message: string): never;
/** World::NoteGap and World::NoteAssumption. */
/** Adds the line of the script that is running. */
export function noteGap(clause: string): void;
export function noteAssumption(clause: string): void;
/** Only a search hears of gaps and assumptions. */
export function searching(): boolean;
/** A gap that a plain run reports too. */
export function warn(clause: string): void;
export function queueMicrotask(callback: () => void): void;
/** Microseconds since the run began. */
export function readClock(clock: number): number;
export function mark(clock: number): number;
export function spinUntil(mark: number, micros: number): void;
export function random(): number;
export function entry(): string;
export function argv(): string[];
export function env(): Record<string, string>;
export function filePaths(): string[];
export function hasFile(path: string): boolean;
export function fileText(path: string): string | undefined;
export function fileBytes(path: string): ArrayBuffer | undefined;
export function resolvePath(folder: string, path: string): string;
export function syntaxErrorOf(path: string, asModule: boolean): string | undefined;
/** Undefined if the source cannot be parsed. */
export function sourceHas(name: string, feature: string): boolean | undefined;
export function columnInSource(name: string, line: number, column: number): number;
/** SourceFile::TextInSource. */
export function textInSource(name: string, rewritten: string): string | undefined;
export function loadCommonJs(path: string): Function;

// member_bindings.cc. These need no running script.
/** What follows the versions in the recording's line, if that version has the member. */
export function describeMember(
  recording: string,
  owner: string,
  major: number,
  name: string,
): string | undefined;
export function recordedNames(recording: string, owner: string, major: number): string[];
/** The own keys of `target` that the version lacks, and how many of its members `target` lacks. */
export function unrecordedKeys(
  recording: string,
  owner: string,
  major: number,
  target: object,
): (string | symbol)[] & { lacking: number };
/**
 * Puts a hidden object between `target` and its prototype. `onMiss` hears of each name that is
 * sought there, if any version has it or it is `toJSON`, and with no name of each listing.
 * `isTest` is for the `in` operator.
 */
export function insertFallback(
  recording: string,
  owner: string,
  target: object,
  onMiss: (
    name: string | undefined,
    byLibrary: boolean,
    isTest: boolean,
  ) => PropertyDescriptor | undefined,
  isImitation: boolean,
): void;
export function isFallback(value: unknown): boolean;
/** The owner of the nearest imitation in the prototype chain of `value`. */
export function ownerOf(value: unknown): string | undefined;
/** What that source seems to replace, such as "Array.prototype.push". A computed key is "*". */
export function assignedBuiltIns(path: string): string[];
/** Whether the caller of the function that asks is the library itself. */
export function calledByLibrary(): boolean;
/** The gap "the script `act` on line N, `reason`". False if no script is running. */
export function noteGapHere(act: string, reason: string, warns: boolean): boolean;

// es_modules.cc
export function evaluateModule(name: string): [evaluation: Promise<unknown>, namespace: object];

// module_bindings.cc
/** base::ModuleResolver. The last three fields are there if `name` is empty. */
export function resolveModule(
  specifier: string,
  parent: string,
  isImport: boolean,
  readsExports: boolean,
  takesModuleSync: boolean,
): { name: string; needsCompiler: boolean; code: string; error: string; isUninstalled: boolean };
/** The "type" of the package.json that governs a file, or else empty. */
export function packageTypeOf(path: string): string;
/** Sources::Erased. Gives whether Node could not have done it. */
export function prepareTypeScript(path: string, toCommonJs: boolean): boolean;
export function commonJsExportsOf(path: string): [names: string[], reexports: string[]];
export function filesImporting(specifier: string): string[];
/** Such as "app.js:3". */
export function placeOfSpecifier(specifier: string, parent: string, isStatement: boolean): string;

// node_guest.cc
/** AsyncContext::Follow. */
export function followContexts(thenableFollowsPromise: boolean): void;
/** Sets it if it is given one. */
export function currentContext(context?: number): number;
export function nextTick(callback: Function, ...args: unknown[]): void;
/** Each of these two sets its value if it is given one. */
export function exitCode(code?: number): number;
export function exiting(set?: true): boolean;
export function exit(): never;
/**
 * Returns the request's number, which `takeFinishedJobs` gives once for each of its jobs.
 * `isContinued` promises that `done` only starts more jobs.
 */
export function startPoolJobs(
  count: number,
  hasLatency: boolean,
  done: () => void,
  isContinued?: boolean,
): number;
export function takeFinishedJobs(): number[];
/** World::SplitsFileCalls and World::NoteFileJobsMatter. */
export function splitsFileCalls(): boolean;
export function noteFileJobsMatter(): void;
/** World::LendBuffer. */
export function lendBuffer(): boolean;
/** Counts a write. Gives an answer only if it `canWait` and this run has it find the pipe full. */
export function fillPipe(
  fd: 1 | 2,
  textOrSize: string | number,
  canWait: boolean,
): [room: number, waitsForReader: boolean] | undefined;
/** OutputPipe::Doubt. */
export function doubtPipe(fd: 1 | 2): void;
/** Calls back in poll, or else in the pending phase. */
export function awaitPipe(waitsForReader: boolean, done: () => void): void;
export function openPort(): number;
export function setPortReceiving(port: number, receiving: boolean): void;
export function setPortRef(port: number, refed: boolean): void;
export function postToPort(port: number, deliver: () => void): void;
export function postCloseNotice(port: number, deliver: () => void): void;
export function closePort(port: number, closed: () => void): void;

// node_timers.cc
type StartTimer = (callback: Function, delay?: unknown, ...args: unknown[]) => any;
export const setTimeout: StartTimer, setInterval: StartTimer;
export const setUnrefTimeout: StartTimer, setUnrefInterval: StartTimer;
export function setImmediate(callback: Function, ...args: unknown[]): any;
/** For a test runner. No line of the script is their site. */
export const setRunnerTimeout: StartTimer;
export function setRunnerImmediate(callback: Function): any;
export function clearTimeout(timer: unknown): void;
export function clearInterval(timer: unknown): void;
export function clearImmediate(immediate: unknown): void;
export const timeoutPrototype: any, immediatePrototype: any;
export function readTimerState(timer: unknown): any[];
export function writeTimerState(
  timer: unknown,
  callback: unknown,
  delay: number,
  repeats: boolean,
): void;

// test_log.cc
/** Sets RunResult::error. */
export function noteError(message: string, stack: string): void;
/** The numbers are those of TestRunner and TestResult::State. */
export function useRunner(runner: number): void;
/** Undefined unless Mocha runs the script. */
export function mochaTimeout(): number | undefined;
/** Gives its id. The empty name is for a failure of the file. */
export function declareTest(name: string): number;
/** A failure stands once it is recorded. */
export function recordTest(id: number, state: number, message?: string, stack?: string): void;
/** Its result is final. */
export function endTest(id: number): void;
export function pendingWork(): [timers: number, others: number];
export function pendingJobs(): number;
export function noteTestStart(): void;
/** How many events after the last `noteTestStart` the running callback was scheduled, if known. */
export function scheduledSinceTestStart(): number | undefined;
/** Each reads the loop's clock. The second tells whether more than `limit` ms passed, unless that is 0. */
export function startStopwatch(): void;
export function stopStopwatch(limit: number): boolean;
/** World::AssumeStallBelow and World::IgnoresOutput. */
export function assumeStallBelow(stall: number, assumption: string): void;
export function ignoresOutput(): boolean;

// page_guest.cc
export function startPageTimer(run: () => void, delay: number, repeats: boolean): number;
export function clearPageTimer(timer: number): void;
export function requestFrame(run: () => void): number;
export function cancelFrame(request: number): void;
/** The same throughout a task or a frame, and 0 in the main script. */
export function frameNumber(): number;
export function startRequest(answered: () => void, hasLatency: boolean): void;
export function queueAbortTimeout(task: () => void, delay: number): void;
export function queueLoadTask(task: () => void): void;
export function queueDomTask(task: () => void): void;
/** The numbers are those of MessageRank. */
export function queuePortMessage(task: () => void, posted: number, queuedByChromium: number): void;
export function queueWindowMessage(task: () => void): void;
export function queueRejectionTask(task: () => void): void;
/** Whether this run reports errors as the standard says, rather than as Chromium does. */
export function errorsFollowMicrotasks(): boolean;
