// What happens to an error that nothing caught.
'use strict';

const binding = require('binding');
const { isEngineError } = require('engine_errors');
const behaviours = require('node/behaviours');
const { failureOf } = require('node/failures');
const process = require('node/process');
const { restyle } = require('stack_traces');
const { peek } = require('watched_properties');

/** @typedef {{error: unknown, origin: string}} Uncaught */

/** How a file fails that was written for Mocha, and that runner's number in TestRunner. */
const LACKS_MOCHA =
  /^ReferenceError: '?(x?(describe|context|it|specify)|(before|after)(Each)?)'? is not defined$/;
const MOCHA = 2;

/** @type {Uncaught} */
let last = { error: undefined, origin: 'uncaughtException' };
/** @type {Uncaught | undefined} Kept apart, since an exit listener may throw another. */
let fatal;
let isRaising = false;
/** The last throw's, which AsyncLocalStorage shows to a listener. */
let context = 0;
/** @type {WeakMap<any, string>} */
const refusals = new WeakMap();

/**
 * For an error that stands for bad input, such as a broken install. Dying of it is no order.
 * @param {Error} error
 * @param {string} message For the user.
 */
function refuseUnlessCaught(error, message) {
  refusals.set(error, message);
}

/** @param {unknown} error */
function doubtEngineError(error) {
  if (!isEngineError(error)) return;
  binding.noteGap(`the script fails with "${error}", perhaps for lack of something that Node has`);
  restyle(error);
}

/**
 * Throws on behalf of a rejected promise. Nothing may catch it.
 * @param {unknown} error
 * @returns {never}
 */
function raise(error) {
  isRaising = true;
  throw error;
}

/** @returns {boolean} If not, the last error is fatal. */
function hasListener() {
  if (process.listenerCount('uncaughtException') > 0) return true;
  fatal ??= last;
  return false;
}

const hooks = {
  /** @param {unknown} error */
  noteThrow(error) {
    last = { error, origin: isRaising ? 'unhandledRejection' : 'uncaughtException' };
    isRaising = false;
    context = binding.currentContext();
    doubtEngineError(error);
    const refusal = refusals.get(error);
    if (refusal !== undefined && process.listenerCount('uncaughtException') === 0)
      binding.invalidSource(refusal);
    if (behaviours.hasExceptionMonitor && !fatal)
      process.emit('uncaughtExceptionMonitor', error, last.origin);
  },

  threwRejection: () => last.origin === 'unhandledRejection',

  uncaughtException() {
    binding.currentContext(context);
    process.emit(
      'uncaughtException',
      last.error,
      ...(behaviours.tellsExceptionOrigin ? [last.origin] : []),
    );
  },

  reportFatalError() {
    const { error } = fatal ?? last;
    const [message, stack] = failureOf(error);
    binding.noteError(message, stack);
    if (LACKS_MOCHA.test(message)) binding.useRunner(MOCHA);
    const text =
      error instanceof Error
        ? peek(() => describe(error))
        : `Uncaught ${require('std/format').format('%o', error)}`;
    binding.write(2, `${text}\n`);
  },
};

/**
 * Not through `inspect`, for which any stack trace is a gap.
 * @param {Error} error
 */
function describe(error) {
  const fields = Object.entries(error).filter(([, value]) => Object(value) !== value);
  const lines = fields.map(
    ([name, value]) => `  ${name}: ${require('std/inspect').inspect(value)}`,
  );
  const cause = error.cause instanceof Error ? `\n[cause]: ${error.cause.stack}` : '';
  // A subclass may have set its name after the stack was taken.
  const stack = String(error.stack).replace(/^Error\b/, () => error.name);
  return `${stack}${lines.length > 0 ? ` {\n${lines.join(',\n')}\n}` : ''}${cause}`;
}

module.exports = {
  doubtEngineError,
  hasListener,
  hooks,
  isDying: () => fatal !== undefined,
  raise,
  refuseUnlessCaught,
};
