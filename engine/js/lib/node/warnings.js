// process.emitWarning, and the listener that prints warnings.
'use strict';

const binding = require('binding');
const host = require('host');
const { unverified } = require('members/doubt');

/**
 * @param {any} warning
 * @param {any} [type] A name, or options with `type`, `code` and `detail`.
 * @param {any} [code]
 */
function emitWarning(warning, type, code) {
  const { process } = host;
  const options = typeof type === 'object' && type !== null ? type : { type, code };
  if (typeof warning === 'string') {
    warning = new Error(warning);
    warning.name = (typeof options.type === 'string' && options.type) || 'Warning';
    if (typeof options.code === 'string') warning.code = options.code;
    if (typeof options.detail === 'string') warning.detail = options.detail;
  } else if (!(warning instanceof Error)) {
    throw require('std/errors').codes.ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], warning);
  }
  if (warning.name === 'DeprecationWarning' && process.noDeprecation) return;
  binding.nextTick(function emitWarning() {
    if (warning.name === 'DeprecationWarning' && process.throwDeprecation) throw warning;
    process.emit('warning', warning);
  });
}

/** @param {any} warning */
function printWarning(warning) {
  if (!(warning instanceof Error)) return;
  const { code, detail } = /** @type {any} */ (warning);
  const text = `(node:4242) ${code ? `[${code}] ` : ''}${warning}${detail ? `\n${detail}` : ''}\n`;
  host.process.stderr.write(text);
}

/** @type {string | undefined} */
let doubtedCause;

/** Call it when the script listens for warnings. One may be on its way. */
function noteWarningListener() {
  if (doubtedCause) unverified(`may hear the warning of ${doubtedCause}`);
}

host.doubtWarning = (cause) => {
  doubtedCause = cause;
  if ([].concat(host.process._events.warning ?? []).some((each) => each !== printWarning))
    noteWarningListener();
};

module.exports = { emitWarning, noteWarningListener, printWarning };
