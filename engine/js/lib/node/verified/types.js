// The types that the lists in this folder name. std_test/members/samples.js has samples of each.
'use strict';

const { ownerOf } = require('binding');
const { FIRST_DESCRIPTOR } = require('descriptors');
const host = require('host');

const { isArray } = Array;
const { isInteger } = Number;

/** @type {(pattern: RegExp) => (value: unknown) => boolean} */
const text = (pattern) => (value) => typeof value === 'string' && pattern.test(value);
/** @type {(owner: string) => (value: unknown) => boolean} */
const instance = (owner) => (value) => ownerOf(value) === owner;
/** @type {(least: number, most: number) => (value: any) => boolean} */
const between = (least, most) => (value) => isInteger(value) && value >= least && value <= most;
/** @type {(test: (item: any) => boolean) => (value: unknown) => boolean} */
const listOf = (test) => (value) => isArray(value) && [...value].every(test);

const isFunction = (/** @type {unknown} */ value) => typeof value === 'function';
const isBytes = (/** @type {unknown} */ value) => value instanceof Uint8Array;
const isSignal = instance('AbortSignal#');
const isUrl = instance('URL#');
const isEventName = (/** @type {unknown} */ value) =>
  typeof value === 'string' || typeof value === 'symbol';
/** The kernel treats a last slash or dot, a NUL and a long name in ways of its own. */
const isFilePath = (/** @type {unknown} */ value) =>
  typeof value === 'string' && !/^$|\0|[^/]{200}|[^/]\/\.{0,2}$/.test(value);

module.exports = {
  absolutePath: text(/^(\/[\w@+-][\w@.+-]*)+$/),
  accessMode: between(0, 6),
  asyncAttempt: isFunction,
  attempt: isFunction,
  base64: text(/^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/),
  base64Name: text(/^base64$/),
  byte: between(0, 255),
  byteLists: listOf(isBytes),
  bytes: isBytes,
  callback: isFunction,
  class: (/** @type {any} */ value) => isFunction(value) && value.prototype !== undefined,
  delay: () => true,
  descriptor: between(FIRST_DESCRIPTOR, 2 ** 20),
  emitter: instance('EventEmitter#'),
  encoding: text(/^(utf-?8|UTF-?8|ascii|latin1|binary|utf16le|hex|base64)$/),
  error: (/** @type {unknown} */ value) => value instanceof Error,
  errorName: text(/^(Abort|Timeout|NotFound|InvalidState|Network|DataClone)?Error$/),
  event: (/** @type {unknown} */ value) => /^(Custom)?Event#$/.test(`${ownerOf(value)}`),
  eventName: isEventName,
  expectation: (/** @type {unknown} */ value) => Object(value) === value && !isArray(value),
  extension: text(/^\.\w+$/),
  false: (/** @type {unknown} */ value) => value === false,
  falsy: (/** @type {unknown} */ value) => !value,
  file: (/** @type {unknown} */ value) => isFilePath(value) || isUrl(value),
  fileHref: text(/^file:\/\/(\/[\w@+-][\w@.+-]*)+\/?$/),
  filePath: isFilePath,
  finite: Number.isFinite,
  flags: text(/^(r|[wa]x?)\+?$/),
  fraction: (/** @type {any} */ value) =>
    typeof value === 'number' && value >= 0 && value < 2 ** 31,
  handler: (/** @type {any} */ value) =>
    typeof value === 'object' && isFunction(value?.handleEvent),
  hex: text(/^([\da-fA-F]{2})*$/),
  hexName: text(/^hex$/),
  hrtime: (/** @type {any} */ value) => listOf(isInteger)(value) && value.length === 2,
  immediate: instance('Immediate#'),
  infinity: (/** @type {unknown} */ value) => value === Infinity,
  latin1: text(/^[^\u0100-\uffff]*$/),
  message: (/** @type {unknown} */ value) =>
    (typeof value === 'string' && value !== '') || value instanceof Error,
  names: listOf((value) => typeof value === 'string'),
  needle: text(/^[\w -]+$/),
  /** What `setTimeout(work(), 5)` passes by mistake. */
  notCallback: (/** @type {unknown} */ value) =>
    value === undefined || value === null || isInteger(value) || text(/^[\w ()]{0,20}$/)(value),
  numbers: listOf(isInteger),
  /** The releases of Node 20 differ on a delay that is text. */
  numeral: (/** @type {unknown} */ value) => host.nodeMajor !== 20 && text(/^\d{1,9}$/)(value),
  output: between(1, 2),
  ownValue: (/** @type {any} */ value) =>
    (ownerOf(value) ?? 'Buffer#') === 'Buffer#' &&
    !(typeof value === 'function' && host.placeOf(value).file?.startsWith('node:')) &&
    value !== host.process.env,
  pathText: (/** @type {unknown} */ value) => typeof value === 'string' && !value.includes('//'),
  plainPath: text(/^(?!.*\/\/)[\w@./+-]+$/),
  portEvent: text(/^(message|messageerror|close)$/),
  /** Node listens for the first two itself, and refuses the signals that cannot be caught. */
  processEvent: (/** @type {unknown} */ value) =>
    isEventName(value) &&
    !/^(newListener|removeListener|SIG(KILL|STOP|WINCH))$/.test(String(value)),
  promise: (/** @type {unknown} */ value) => value instanceof Promise,
  regexp: (/** @type {unknown} */ value) => value instanceof RegExp,
  section: text(/^[\w:-]+$/),
  signal: isSignal,
  signals: listOf(isSignal),
  size: between(0, 2 ** 28),
  /** Copying or moving a folder ends the run. */
  source: isFilePath,
  specifier: text(/^[^\0]+$/),
  target: (/** @type {unknown} */ value) => isSignal(value) || ownerOf(value) === 'EventTarget#',
  textEncoding: text(/^(utf-?8|UTF-?8|ascii|latin1|binary|utf16le)$/),
  timeout: instance('Timeout#'),
  unenrolled: between(-1, -1),
  url: isUrl,
  utf8: text(/^(utf-?8|UTF-?8)$/),
  width: between(10, 2 ** 31),
  writeFlags: text(/^[wa]x?$/),
};
