// The `timers` module. Starting, clearing and running are native; these are the trimmings.
'use strict';

const binding = require('binding');
const { unverified } = require('members/doubt');
const { checkCall, guard } = require('members/guard');
const behaviours = require('node/behaviours');
const { dispose } = require('node/dispose_symbols');
const { define, defineLazy, defineUnmodelled } = require('properties');

const { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } =
  binding;
const { immediatePrototype, readTimerState, timeoutPrototype } = binding;

// Places in the array of readTimerState.
const [CALLBACK, ARGUMENTS, REFED, DESTROYED, DELAY, REPEATS] = [0, 1, 2, 3, 4, 5];
const LONGEST_DELAY = 2 ** 31 - 1;

/**
 * @param {object} prototype
 * @param {string} name
 * @param {(state: any[]) => unknown} read
 * @param {(state: any[], value: any) => void} [write] Changes the state.
 */
function defineField(prototype, name, read, write) {
  Object.defineProperty(prototype, name, {
    configurable: true,
    get() {
      return read(readTimerState(this));
    },
    set(value) {
      const state = readTimerState(this);
      if (write) write(state, value);
      else binding.unsupported(`writing to a timer's ${name}`);
      binding.writeTimerState(this, state[CALLBACK], state[DELAY], state[REPEATS]);
    },
  });
}

/** @param {string} name */
const readInternal = (name) => () => binding.unsupported(`reading a timer's ${name}`);

/**
 * @param {any} prototype
 * @param {string} className
 * @param {(timer: object) => void} clear
 */
function completeClass(prototype, className, clear) {
  const constructor = {
    [className]: () => binding.unsupported(`calling the ${className} constructor`),
  }[className];
  define(constructor, 'prototype', prototype);
  define(prototype, 'constructor', constructor);
  define(prototype, Symbol.for('tickwise.inspect'), () => `${className} { ... }`);
  prototype.hasRef = function () {
    return readTimerState(this)[REFED];
  };
  prototype[dispose] = function () {
    clear(this);
  };
  defineField(prototype, '_idlePrev', readInternal('_idlePrev'));
  defineField(prototype, '_idleNext', readInternal('_idleNext'));
}

completeClass(timeoutPrototype, 'Timeout', clearTimeout);
timeoutPrototype.close = function () {
  clearTimeout(this);
  return this;
};
defineField(
  timeoutPrototype,
  '_destroyed',
  (state) => behaviours.marksTimersDestroyed && state[DESTROYED],
);
defineField(timeoutPrototype, '_timerArgs', (state) => state[ARGUMENTS]);
defineField(timeoutPrototype, '_idleStart', () =>
  Math.floor(require('clocks').readMicros() / 1000),
);
defineField(
  timeoutPrototype,
  '_onTimeout',
  (state) => state[CALLBACK],
  (state, callback) => (state[CALLBACK] = callback),
);
defineField(
  timeoutPrototype,
  '_idleTimeout',
  (state) => state[DELAY],
  (state, delay) => {
    state[DELAY] = delay;
  },
);
defineField(
  timeoutPrototype,
  '_repeat',
  (state) => (state[REPEATS] ? Math.max(state[DELAY], 1) : null),
  (state, period) => {
    state[REPEATS] = Boolean(period);
    if (!period || state[DELAY] < 0 || period === state[DELAY]) return;
    state[DELAY] = period;
  },
);

completeClass(immediatePrototype, 'Immediate', clearImmediate);
defineField(immediatePrototype, '_destroyed', (state) => state[DESTROYED]);
defineField(immediatePrototype, '_onImmediate', (state) => state[CALLBACK]);
defineField(immediatePrototype, '_argv', (state) => state[ARGUMENTS]);

/** @type {Map<object, number>} */
const ids = new Map();
/** @type {Map<string, object>} */
const timersById = new Map();
timeoutPrototype[Symbol.toPrimitive] = function () {
  binding.noteGap("the script takes a timer's number, which Node counts differently");
  if (!ids.has(this)) ids.set(this, ids.size + 2);
  timersById.set(`${ids.get(this)}`, this);
  return ids.get(this);
};

guard(timeoutPrototype, 'Timeout#');
guard(immediatePrototype, 'Immediate#');

const promises = () => require('node/timer_promises');
const promisified = Symbol.for('nodejs.util.promisify.custom');
defineLazy(setTimeout, promisified, () => promises().setTimeout, true);
defineLazy(setImmediate, promisified, () => promises().setImmediate, true);

/** The `timers` module is made of these. */
const timers = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
};

if (require('host').nodeMajor < 10) {
  // There, this does not clear a timeout.
  timers.clearInterval = (timer) => {
    if (readTimerState(timer)[REPEATS] === false) unverified('calls clearInterval on a timeout');
    clearInterval(timer);
  };
}

function createModule() {
  const exported = { ...timers };
  defineLazy(exported, 'promises', promises, true);
  defineUnmodelled(exported, 'timers.', 'active _unrefActive enroll unenroll');
  return guard(exported, 'timers');
}

const warnedOnce = new Set();

/** Called by node_timers.cc. */
const hooks = {
  /**
   * @param {string} name
   * @param {unknown} callback
   */
  refuseTimer(name, callback) {
    checkCall(name, [callback]);
    if (!behaviours.timerCallbackErrorHasCode)
      throw new TypeError('"callback" argument must be a function');
    require('std/errors').asVerified(() => require('std/validators').validateCallback(callback));
  },

  doubtTimerReceiver: () => unverified("calls a timer's method on another object"),

  /** @param {unknown} value Older Nodes take anything for an Immediate, and lose count of them. */
  clearOtherAsImmediate: (value) => checkCall('clearImmediate', [value]),

  /** @param {unknown} id */
  clearTimerById(id) {
    if (id === undefined || id === null) return;
    checkCall('clearTimeout', [id]);
    const timer = (typeof id === 'number' || typeof id === 'string') && timersById.get(`${id}`);
    if (timer) clearTimeout(timer);
    else if (id && typeof id === 'string') unverified('clears a timer by a text that names none');
  },

  /** @param {number} delay Too large, negative or NaN. */
  warnOfDelay(delay) {
    /** @type {(problem: string, name: string) => void} */
    const warn = (problem, name) =>
      require('node/process').emitWarning(
        `${delay} ${problem}.\nTimeout duration was set to 1.`,
        name,
      );
    if (delay > LONGEST_DELAY) {
      if (behaviours.warnsOfDelayOverflow)
        warn('does not fit into a 32-bit signed integer', 'TimeoutOverflowWarning');
      return;
    }
    const name = delay < 0 ? 'TimeoutNegativeWarning' : 'TimeoutNaNWarning';
    if (!behaviours.warnsOfNegativeAndNaNDelay || warnedOnce.has(name)) return;
    warnedOnce.add(name);
    warn(delay < 0 ? 'is a negative number' : 'is not a number', name);
  },
};

module.exports = { hooks, timers };
defineLazy(module.exports, 'module', createModule);
