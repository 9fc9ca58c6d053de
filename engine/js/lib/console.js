// The console, on any pair of output streams.
'use strict';

const { noteGap } = require('binding');
const { readMicros } = require('clocks');
const { whilePrinting } = require('members/doubt');
const { defineUnmodelled } = require('properties');

/**
 * Plain text needs no formatter, which is large.
 * @param {unknown[]} values
 * @returns {string}
 */
function format(values) {
  const first = values[0];
  if (values.length === 1 && typeof first === 'string') return first;
  let isPlain = typeof first === 'string' ? !first.includes('%') : values.length <= 1;
  for (let index = 0; isPlain && index < values.length; index++) {
    const value = values[index];
    isPlain = typeof value === 'string' || (typeof value === 'number' && !Object.is(value, -0));
  }
  return isPlain ? values.join(' ') : require('std/format').format(...values);
}

/**
 * @param {(text: string) => void} writeOut
 * @param {(text: string) => void} writeError
 * @returns {Record<string, Function>}
 */
function createConsole(writeOut, writeError) {
  let indent = '';
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, number>} */
  const starts = new Map();

  /** @param {unknown[]} values */
  const line = (values) =>
    (indent === '' ? format(values) : indent + format(values).replaceAll('\n', `\n${indent}`)) +
    '\n';
  /** @param {unknown[]} values */
  const log = (...values) => writeOut(line(values));
  /** @param {unknown[]} values */
  const error = (...values) => writeError(whilePrinting(false, () => line(values)));

  /**
   * @param {string} label
   * @param {unknown[]} values
   */
  function timeLog(label = 'default', ...values) {
    const start = starts.get(`${label}`);
    if (start === undefined)
      return noteGap('the script ends a console timer that it did not start');
    const millis = (readMicros() - start) / 1000;
    const time =
      millis < 1000 ? `${Number(millis.toFixed(3))}ms` : `${(millis / 1000).toFixed(3)}s`;
    console.log('%s: %s', label, time, ...values);
  }

  /** @param {unknown[]} values */
  function group(...values) {
    if (values.length > 0) console.log(...values);
    indent += '  ';
  }

  /** @type {Record<string, Function>} */
  const console = {
    log,
    info: (/** @type {unknown[]} */ ...values) => writeOut(line(values)),
    debug: (/** @type {unknown[]} */ ...values) => writeOut(line(values)),
    dirxml: (/** @type {unknown[]} */ ...values) => writeOut(line(values)),
    warn: (/** @type {unknown[]} */ ...values) => error(...values),
    error,
    dir(/** @type {unknown} */ value, /** @type {object} */ options) {
      log(require('std/inspect').inspect(value, { customInspect: false, ...options }));
    },
    trace(/** @type {unknown[]} */ ...values) {
      error(
        Object.assign(new Error(format(values)), { name: 'Trace' }).stack?.replace(
          'Error',
          'Trace',
        ),
      );
    },
    assert(/** @type {unknown} */ holds, /** @type {unknown[]} */ ...values) {
      if (!holds)
        console.warn(
          values.length > 0 ? `Assertion failed: ${format(values)}` : 'Assertion failed',
        );
    },
    count(label = 'default') {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      console.log(`${label}: ${count}`);
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) require('host').doubtWarning('an unknown counter');
    },
    group,
    groupCollapsed: (/** @type {unknown[]} */ ...values) => group(...values),
    groupEnd: () => void (indent = indent.slice(2)),
    time(label = 'default') {
      if (starts.has(`${label}`)) require('host').doubtWarning('a timer that is started twice');
      else starts.set(`${label}`, readMicros());
    },
    timeLog,
    timeEnd(label = 'default') {
      timeLog(label);
      starts.delete(`${label}`);
    },
    // These do nothing without a terminal or an inspector.
    clear() {},
    profile() {},
    profileEnd() {},
    timeStamp() {},
  };
  defineUnmodelled(console, 'console.', 'table Console');
  return console;
}

module.exports = { createConsole };
