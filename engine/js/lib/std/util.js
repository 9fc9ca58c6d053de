// The `util` module.
'use strict';

const { markResult } = require('members/doubt');
const { guard } = require('members/guard');
const { defineLazy, defineUnmodelled } = require('properties');
const { codes, defineHidden } = require('std/errors');
const { format, formatWithOptions } = require('std/format');
const { callbackify, promisify } = require('std/util/promisify');
const { validateAbortSignal, validateFunction } = require('std/validators');

/**
 * @param {Function} child
 * @param {Function} parent
 */
function inherits(child, parent) {
  validateFunction(child, 'ctor');
  validateFunction(parent, 'superCtor');
  if (!parent.prototype)
    throw codes.ERR_INVALID_ARG_TYPE('superCtor.prototype', 'object', parent.prototype);
  defineHidden(child, 'super_', parent);
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** @type {Set<unknown>} The codes, or the functions without one, that have warned. */
const warned = new Set();

/**
 * @param {Function} original
 * @param {string} message
 * @param {string} [code]
 */
function deprecate(original, message, code) {
  /**
   * @this {unknown}
   * @param {unknown[]} args
   * @returns {unknown}
   */
  function deprecated(...args) {
    if (!warned.has(code ?? deprecated))
      require('host').process.emitWarning(message, 'DeprecationWarning', code);
    warned.add(code ?? deprecated);
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  Object.setPrototypeOf(deprecated, original);
  if (original.prototype) deprecated.prototype = original.prototype;
  return markResult(deprecated, 'util.deprecate');
}

/** @param {AbortSignal} signal */
async function aborted(signal) {
  validateAbortSignal(signal ?? null, 'signal');
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) =>
    require('std/event_target').listenDespiteStop(signal, 'abort', resolve),
  );
}

/** NODE_DEBUG is never set for a script, so nothing is logged. */
const debuglog = () =>
  markResult(
    Object.assign(() => {}, { enabled: false }),
    'util.debuglog',
  );

const util = {
  aborted,
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  isArray: Array.isArray,
  promisify,
  toUSVString: (/** @type {unknown} */ text) => `${text}`.toWellFormed(),
};

/** @type {Record<string, () => unknown>} */
const LOADED_ON_FIRST_USE = {
  inspect: () => require('std/inspect').inspect,
  isDeepStrictEqual: () => require('std/deep_equal').isDeepStrictEqual,
  stripVTControlCharacters: () => require('std/inspect/text').stripColors,
  TextDecoder: () => require('std/text').TextDecoder,
  TextEncoder: () => require('std/text').TextEncoder,
  types: () => require('std/util/types'),
};
for (const [name, make] of Object.entries(LOADED_ON_FIRST_USE)) defineLazy(util, name, make, true);

defineUnmodelled(
  util,
  'util.',
  `MIMEParams MIMEType diff getCallSites getSystemErrorMap getSystemErrorName parseArgs parseEnv
   styleText`,
);

module.exports = guard(util, 'util');
