// Date, performance.now and Math.random on the world's time and chance, and the other half of
// busy_wait.cc.
'use strict';

const binding = require('binding');
const { doubt, unverified } = require('members/doubt');
const { define, defineMachineFacts, defineUnmodelled } = require('properties');

// As ScriptClock numbers them.
const DATE = 0;
const PERFORMANCE = 1;
/** Every run begins at 2025-01-01T00:00:00Z. */
const EPOCH = 1735689600000;

const { ceil, floor } = Math;
const { construct } = Reflect;
const EngineDate = globalThis.Date;

const dateNow = { now: () => EPOCH + floor(binding.readClock(DATE) / 1000) }.now;

/** The standard's format, with a time zone if it has a time. */
const STANDARD_DATE =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8]|(?<!02-)(29|30)|(?<=(0[13578]|1[02])-)31)(T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{3})?)?(Z|[+-](0\d|1[0-4]):[0-5]\d))?$/;

/** @param {unknown} value About to be taken as a date. */
function doubtDateText(value) {
  const isText = typeof value === 'string' || (Object(value) === value && !(value instanceof Date));
  if (isText && !(typeof value === 'string' && STANDARD_DATE.test(value)))
    doubt('parses a date', 'whose format each engine and time zone reads in its own way');
}

/** @param {unknown[]} args */
function Date(...args) {
  if (new.target === undefined) return new EngineDate(dateNow()).toString();
  if (args.length > 1) binding.noteGap('the script depends on the time zone');
  else doubtDateText(args[0]);
  return construct(EngineDate, args.length === 0 ? [dateNow()] : args, new.target);
}
Object.defineProperty(Date, 'length', { value: EngineDate.length });
Date.prototype = EngineDate.prototype;
define(Date.prototype, 'constructor', Date);
define(Date, 'now', dateNow);
define(Date, 'parse', function parse(/** @type {any} */ text) {
  doubtDateText(typeof text === 'string' ? text : {});
  return EngineDate.parse(text);
});
define(Date, 'UTC', EngineDate.UTC);

/** Microseconds since the run began. */
const readMicros = () => binding.readClock(PERFORMANCE);

const performance = {
  now() {
    if (this !== performance) unverified('calls performance.now on another object');
    return readMicros() / 1000;
  },
};
defineMachineFacts(performance, 'performance', { timeOrigin: EPOCH });
defineUnmodelled(
  performance,
  'performance.',
  `mark measure clearMarks clearMeasures getEntries getEntriesByName getEntriesByType timerify
   eventLoopUtilization toJSON`,
);
defineUnmodelled(performance, 'performance.', 'nodeTiming', 'object');

/**
 * @typedef {object} Clock
 * @property {number} id
 * @property {string} method Its function, which a script might replace.
 * @property {Function} read
 * @property {'number' | 'bigint'} type Of its values.
 * @property {(length: number, inclusive: boolean) => number} micros How long a wait is at least.
 */

/** @type {Map<unknown, Clock>} */
const clocks = new Map();

/**
 * Lets a busy-wait on `owner[method]()` be one step.
 * @param {any} owner
 * @param {string} method
 * @param {Pick<Clock, 'type' | 'micros'> & {id?: number}} traits
 */
function addClock(owner, method, traits) {
  clocks.set(owner, { id: PERFORMANCE, method, read: owner[method], ...traits });
}

addClock(Date, 'now', {
  id: DATE,
  type: 'number',
  micros: (length, inclusive) => 1000 * (inclusive ? floor(length) + 1 : ceil(length)),
});
addClock(performance, 'now', { type: 'number', micros: (length) => floor(length * 1000) });

/** Stands in a variable for a reading of a clock, plus `offset`. */
class Mark {
  /**
   * @param {Clock} clock
   * @param {number} offset
   */
  constructor(clock, offset) {
    this.clock = clock;
    this.offset = offset;
    this.id = binding.mark(clock.id);
  }
}

/** Rewritten sources call these. An amount comes in an array, which is empty if there is none. */
const rewriting = {
  /**
   * @param {any} owner
   * @param {unknown[]} offset
   * @returns {Mark | undefined} Nothing if the script's own code has to run.
   */
  mark(owner, offset) {
    const clock = clocks.get(owner);
    if (clock === undefined || owner[clock.method] !== clock.read) return undefined;
    if (offset.length > 0 && typeof offset[0] !== clock.type) return undefined;
    return new Mark(clock, Number(offset[0] ?? 0));
  },

  /** @param {unknown} value */
  isMark: (value) => value instanceof Mark,

  /**
   * @param {Mark} mark
   * @param {unknown[]} length
   * @param {boolean} inclusive
   * @param {boolean} isAdded Whether the source adds the length to the reading.
   * @returns {false} The loop's condition, once it has ended.
   */
  spin({ clock, offset, id }, length, inclusive, isAdded) {
    if (isAdded && length[0] !== undefined && typeof length[0] !== clock.type) {
      binding.unsupported(`a busy-wait that adds a ${typeof length[0]} to a time`);
    }
    const micros = clock.micros(offset + (length.length > 0 ? Number(length[0]) : 0), inclusive);
    binding.spinUntil(id, micros > 0 ? micros : 0);
    return false;
  },
};

define(globalThis, 'Date', Date);
define(Math, 'random', binding.random);
define(globalThis, '__tickwise', rewriting);

module.exports = { EPOCH, addClock, performance, readMicros, rewriting };
