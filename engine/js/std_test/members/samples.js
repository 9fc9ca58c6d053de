// Samples of each type that lib/node/verified names. Like the functions of owners.js, each uses only
// the globals and `t`.
'use strict';

const { ORDINARY, PRIMITIVES } = require('./values');

/** Functions that give these values, each with its text. */
const constants = (...values) =>
  values.map((value) =>
    Object.assign(() => value, {
      text: `() => ${typeof value === 'string' ? JSON.stringify(value) : value}`,
    }),
  );

const BYTES = [
  () => Buffer.from('key'),
  () => new Uint8Array([255, 0, 195]),
  () => Buffer.alloc(9, 'é'),
];
const FILES = ['full', 'new', 'folder', 'missing/new', 'full/new', 'hollow', 'folder/inner'].map(
  (name) => Object.assign((t) => t.file(name), { text: `(t) => t.file('${name}')` }),
);
const SIGNALS = [
  () => new AbortController().signal,
  (t) => {
    const controller = new AbortController();
    t.next(() => controller.abort());
    return controller.signal;
  },
  () => {
    const controller = new AbortController();
    controller.abort();
    return controller.signal;
  },
];
const ATTEMPTS = [
  () => () => 1,
  () => () => {
    throw new TypeError('wrong');
  },
  () => () => {
    throw Object.assign(new Error('lost'), { code: 'E1' });
  },
];

module.exports = {
  absolutePath: constants('/a', '/a/b.c-d/e.js'),
  accessMode: constants(0, 4, 6),
  any: [() => undefined, () => 'a', () => [1]],
  asyncAttempt: [
    () => async (value) => value,
    () => () => Promise.reject(new TypeError('wrong')),
    () => () => Promise.reject(Object.assign(new Error('lost'), { code: 'E1' })),
  ],
  attempt: ATTEMPTS,
  base64: constants('', 'a2V5', 'w6k=', '/w=='),
  base64Name: constants('base64'),
  boolean: constants(true, false),
  byte: constants(0, 97, 255),
  byteLists: [
    () => [],
    () => [Buffer.from('a'), new Uint8Array([98, 99])],
    () => [Buffer.from('é')],
  ],
  bytes: BYTES,
  callback: [(t) => t.callback('callback')],
  class: [() => function Made() {}, () => class Kind {}],
  count: constants(0, 1, 2, 3),
  delay: constants(0, 1, 1.5, -1, NaN, '2', null, true, 2 ** 31),
  descriptor: [(t) => t.open('full', 'r+'), (t) => t.open('full', 'r'), (t) => t.open('new', 'a')],
  emitter: [
    (t) => {
      const emitter = new (require('events'))().on('a', t.shared);
      t.next(() => emitter.emit('a', 1, 2));
      return emitter;
    },
    (t) => {
      const emitter = new (require('events'))().on('error', t.callback('error'));
      t.next(() => emitter.emit('error', new Error('failed')));
      return emitter;
    },
  ],
  encoding: constants(
    'utf8',
    'utf-8',
    'UTF-8',
    'ascii',
    'latin1',
    'binary',
    'utf16le',
    'hex',
    'base64',
  ),
  error: [() => new Error('failed'), () => Object.assign(new TypeError('wrong'), { code: 'E1' })],
  errorName: constants('Error', 'AbortError', 'TimeoutError', 'NotFoundError', 'DataCloneError'),
  event: [() => new Event('a'), () => new Event('b', { cancelable: true })],
  eventName: [...constants('a', 'b', 'c', 'error', '__proto__'), () => Symbol.for('d')],
  expectation: [
    () => TypeError,
    () => /wrong/,
    () => ({ code: 'E1' }),
    () => ({ name: 'TypeError', message: /wr/ }),
    () => (error) => error.message === 'lost',
    () => new TypeError('wrong'),
  ],
  extension: constants('.js', '.txt'),
  false: constants(false),
  falsy: constants(undefined, null, 0, '', false),
  file: [...FILES, (t) => new (require('url').URL)(`file://${t.file('full')}`)],
  fileHref: constants('file:///a/b.txt', 'file:///a/b/', 'file:///a'),
  filePath: FILES,
  finite: constants(0, -1.5, 1e40, 0.1),
  flags: constants('r', 'r+', 'w', 'w+', 'wx', 'a', 'a+', 'ax'),
  fraction: constants(0.5, 1.5),
  function: [(t) => t.shared, (t) => t.callback('function')],
  handler: [(t) => ({ handleEvent: t.callback('handler') })],
  hex: constants('', '6b65', 'C3A9'),
  hexName: constants('hex'),
  hrtime: [() => [0, 0]],
  immediate: [(t) => setImmediate(t.callback('immediate'))],
  infinity: constants(Infinity),
  integer: constants(0, 1, 5, -1, -3, 100),
  latin1: constants('', 'key', 'é\u00ff'),
  message: [() => 'told', () => new RangeError('told')],
  names: [() => [], () => ['a', '0']],
  needle: constants('key', 'a', 'no such'),
  notCallback: constants(undefined, null, 5, '', 'work()'),
  null: constants(null),
  numbers: [() => [], () => [107, 256, -1]],
  numeral: constants('1'),
  object: [() => ({})],
  output: constants(1, 2),
  ownValue: [...PRIMITIVES, ...ORDINARY],
  pathText: constants(
    '',
    '.',
    '..',
    '/',
    '/a/b.txt',
    'a/b/',
    '../a/./b.tar.js',
    '.js',
    '/a/../..',
    'a.',
  ),
  plainPath: constants('c.txt', './c/', '../../c', '/c/../d', '.', '..'),
  portEvent: constants('message', 'close', 'messageerror'),
  primitive: constants(undefined, null, true, 0, 'a', 1e6),
  processEvent: constants('own', 'SIGUSR2', 'rejectionHandled'),
  promise: [() => Promise.resolve(1), (t) => t.rejected(new TypeError('wrong'))],
  regexp: [() => /e/, () => /^\d+$/],
  section: constants('app', 'app:db'),
  signal: SIGNALS,
  signals: [
    () => [],
    (t) => {
      const controller = new AbortController();
      t.next(() => controller.abort('why'));
      return [new AbortController().signal, controller.signal];
    },
    () => [AbortSignal.abort(1), AbortSignal.abort(2)],
  ],
  size: constants(0, 1, 5),
  source: FILES.slice(0, 2),
  specifier: constants('fs', 'events'),
  string: constants('a', '', 'b', 'é😀\n', '12'),
  target: [
    (t) => {
      const target = new EventTarget();
      target.addEventListener('a', t.shared);
      t.next(() => target.dispatchEvent(new Event('a')));
      return target;
    },
  ],
  textEncoding: constants('utf8', 'utf-8', 'ascii', 'latin1', 'binary', 'utf16le'),
  timeout: [(t) => setTimeout(t.callback('timeout'), 1)],
  undefined: constants(undefined),
  unenrolled: constants(-1),
  url: [() => new (require('url').URL)('file:///a/b.txt')],
  utf8: constants('utf8', 'utf-8', 'UTF-8'),
  /** In the place of `any`, for the members that look into a value. */
  value: [...PRIMITIVES, ...ORDINARY],
  width: constants(10, 30, 200),
  writeFlags: constants('w', 'wx', 'a', 'ax'),
};
