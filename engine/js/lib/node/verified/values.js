// The verified members of the modules that only compute: util, assert, path, url, bytes and text.
'use strict';

/**
 * @param {string} names Separated by spaces.
 * @param {string} rule
 * @returns {Record<string, string>}
 */
const each = (names, rule) => Object.assign({}, ...names.split(/\s+/).map((n) => ({ [n]: rule })));

const COMPARE = '(any, any, message?)';
const THROWS = '(attempt, expectation?, string?); since 12';
const REJECTS = '(promise|asyncAttempt, expectation?, string?); since 12';
const assert = {
  AssertionError: 'read',
  ...each('strictEqual notStrictEqual', `${COMPARE}; since 10`),
  ...each('deepStrictEqual notDeepStrictEqual', `${COMPARE}; since 10`),
  ...each('equal notEqual deepEqual notDeepEqual', `${COMPARE}; since 14`),
  ...each('match doesNotMatch', '(string, regexp, message?)'),
  doesNotReject: '(promise|asyncAttempt); since 12',
  doesNotThrow: '(attempt); since 12',
  fail: '(message?); since 10',
  ifError: '(any); since 10',
  ok: '(...any)',
  rejects: REJECTS,
  strict: '(...any)',
  throws: THROWS,
};

const INTEGERS = 'Int8 UInt8 Int16BE Int16LE UInt16BE UInt16LE Int32BE Int32LE UInt32BE UInt32LE';
const FLOATS = 'FloatBE FloatLE DoubleBE DoubleLE';
const SEARCH = '(needle, count?)';

const members = {
  util: {
    TextDecoder: 'new (utf8?, decoderOptions?)',
    TextEncoder: 'new ()',
    aborted: '(signal, object)',
    callbackify: '(asyncAttempt)',
    debuglog: '(section)',
    deprecate: '(function, string, string?)',
    format: '(...any)',
    formatWithOptions: '(inspectOptions, ...any)',
    inherits: '(class, class)',
    inspect: '(any, inspectOptions?)',
    isDeepStrictEqual: '(any, any)',
    promisify: '(function)',
    toUSVString: '(string)',
    types: 'read',
  },
  'util.inspect': { custom: 'read; since 10' },
  'util.promisify': { custom: 'read; since 12' },
  'util.types': each(
    `isAnyArrayBuffer isArgumentsObject isArrayBuffer isArrayBufferView isAsyncFunction isBigInt64Array
     isBigIntObject isBigUint64Array isBooleanObject isBoxedPrimitive isDataView isDate isFloat32Array
     isFloat64Array isGeneratorFunction isGeneratorObject isInt16Array isInt32Array isInt8Array isMap
     isMapIterator isNativeError isNumberObject isPromise isProxy isRegExp isSet isSetIterator
     isSharedArrayBuffer isStringObject isSymbolObject isTypedArray isUint16Array isUint32Array
     isUint8Array isUint8ClampedArray isWeakMap isWeakSet`,
    '(ownValue)',
  ),

  assert,
  'assert.strict': assert,
  'AssertionError#': each('actual code expected generatedMessage message name operator', 'read'),

  path: {
    ...each('dirname extname isAbsolute normalize parse', '(pathText)'),
    ...each('join resolve', '(...pathText)'),
    ...each('delimiter posix sep', 'read'),
    basename: '(pathText, extension?)',
    format: '(pathParts)',
    relative: '(pathText, pathText)',
  },
  url: {
    URL: 'new (fileHref|url); new (plainPath, fileHref|url)',
    fileURLToPath: '(fileHref|url)',
    pathToFileURL: '(absolutePath)',
  },
  'URL#': { ...each('href pathname protocol', 'read'), ...each('toJSON toString', '()') },

  buffer: { Buffer: 'read', atob: '(base64)', btoa: '(latin1)' },
  Buffer: {
    alloc: '(size, byte|needle?)',
    allocUnsafe: 'read',
    byteLength: '(string, utf8?); (bytes)',
    compare: '(bytes, bytes)',
    concat: '(byteLists, size?)',
    from: '(string, textEncoding?); (base64, base64Name); (hex, hexName); (bytes|numbers)',
    isBuffer: '(any)',
    isEncoding: '(encoding)',
  },
  'Buffer#': {
    ...each(`${INTEGERS} ${FLOATS}`.replace(/\w+/g, 'read$&'), '(count?); since 10'),
    ...each(INTEGERS.replace(/\w+/g, 'write$&'), '(integer, count?); since 10'),
    ...each(FLOATS.replace(/\w+/g, 'write$&'), '(finite, count?); since 10'),
    ...each('includes indexOf lastIndexOf', SEARCH),
    ...each('compare equals', '(bytes)'),
    ...each('slice subarray', '(integer?, integer?)'),
    copy: '(bytes, count?)',
    fill: '(byte|needle)',
    toJSON: '(string?)',
    toString: '(encoding?, count?, count?)',
    write: '(string)',
  },
  'TextEncoder#': { encode: '(string?)', encodeInto: '(string, bytes)', encoding: 'read' },
  'TextDecoder#': {
    decode: '(bytes?, decodeOptions?)',
    ...each('encoding fatal ignoreBOM', 'read'),
  },
};

const options = {
  decodeOptions: { stream: 'boolean' },
  decoderOptions: { fatal: 'boolean', ignoreBOM: 'boolean' },
  inspectOptions: {
    breakLength: 'width|infinity',
    colors: 'false',
    depth: 'count|infinity|null',
    maxArrayLength: 'width|infinity|null',
    showHidden: 'false',
  },
  pathParts: { base: 'needle', dir: 'pathText', ext: 'extension', name: 'needle' },
};

module.exports = { members, options };
