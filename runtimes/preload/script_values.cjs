// Gives the script the clock readings and random numbers that it saw in the witness's run. Node's
// own code reads the clocks too, so this is done here and not in the preloaded library.
// start.cjs loads it. Node 8 must be able to run this file.
'use strict';

/** As in engine/js/lib/clocks.js: every modelled run begins at 2025-01-01T00:00:00Z. */
const EPOCH_MS = 1735689600000;
/** Longer than any busy-wait that the model runs in earnest. */
const LEAP_MICROS = 1e12;

/**
 * @param {(number | null)[]} readings In microseconds. Null is a reading by a plain busy-wait,
 *   whose value the script never sees: a leap ends that wait at its first test.
 * @returns {() => number} Past the last reading, time goes on as Node's own clock does.
 */
function createClock(readings) {
  const { hrtime } = process;
  let [used, leaps, last] = [0, 0, 0];
  let lastReadAt = hrtime();
  return () => {
    if (used === readings.length) {
      const [seconds, nanos] = hrtime(lastReadAt);
      return last + seconds * 1e6 + Math.floor(nanos / 1000);
    }
    const reading = readings[used++];
    if (reading === null) return ++leaps * LEAP_MICROS;
    lastReadAt = hrtime();
    return (last = reading);
  };
}

/** @param {() => number} readMicros */
function replaceClocks(readMicros) {
  const now = () => EPOCH_MS + Math.floor(readMicros() / 1000);
  Date.now = now;
  global.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: (RealDate) => new RealDate(now()).toString(),
    construct: (RealDate, args, target) =>
      Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
  });

  /** @param {[number, number]} [since] */
  function hrtime(since) {
    const nanos = readMicros() * 1000 - (since ? since[0] * 1e9 + since[1] : 0);
    return [Math.floor(nanos / 1e9), nanos % 1e9];
  }
  if ('bigint' in process.hrtime) hrtime.bigint = () => BigInt(readMicros()) * BigInt(1000);
  Object.assign(process, { hrtime, uptime: () => readMicros() / 1e6 });
  Object.defineProperty(require('perf_hooks').performance, 'now', {
    value: () => readMicros() / 1000,
    configurable: true,
    writable: true,
  });
}

/** @type {(number | null)[]} */
const readings = require('./readings.json');
if (readings.length > 0) replaceClocks(createClock(readings));

// The preloaded library answers each read of this variable with the model's next number.
const { env } = process;
Math.random = { random: () => Number(env.TICKWISE_RANDOM) }.random;
