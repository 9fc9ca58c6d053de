// Lets a preload delay its own thread on the shared clock, only in ways that a slow machine could.
// It works on the main thread and in workers, creates no async resource, and takes no real time.
// Off the clock, every function does nothing. Durations are milliseconds.
'use strict';

// Taken now, before a test can mock it.
const { readlinkSync } = require('fs');

/**
 * The library answers for these paths in place of the kernel (library/control.cc).
 * @param {string} request
 * @param {number} [ms]
 * @param {number} [fd]
 * @returns {number} The time, as `now` gives it.
 */
function send(request, ms = 0, fd = 0) {
  return Number(readlinkSync(`/tickwise-clock/${request}/${Math.round(ms * 1e6)}/${fd}`)) / 1e6;
}

function probe() {
  try {
    return send('now') >= 0;
  } catch {
    return false;
  }
}

const onClock = probe();
const ask = onClock ? send : () => 0;

module.exports = {
  /** Whether this process is on the clock. */
  onClock,

  /** @returns {number} The time since the run began. Reading it does not make it creep. */
  now: () => ask('now'),

  /**
   * Stops this thread while the others go on. With 0, until all of them are waiting.
   * @param {number} ms
   */
  pause: (ms) => void ask('pause', ms),

  /**
   * The next job that this thread gives to the pool does its work, and so ends, that much later.
   * It holds one of the pool's threads meanwhile. 0 takes the request back.
   * @param {number} ms
   */
  delayNextJob: (ms) => void ask('job', ms),

  /**
   * The next time that this thread's loop would find a socket or pipe ready, it does so that much
   * later. Closing the descriptor takes the request back, as does 0 until it is ready.
   * @param {number} fd As in `handle.fd`. A negative one is ignored.
   * @param {number} ms
   */
  delayReadiness: (fd, ms) => void ask('ready', ms, fd),

  /**
   * The next process that this thread spawns stands that long before its first instruction.
   * @param {number} ms
   */
  delayNextProcess: (ms) => void ask('process', ms),

  /**
   * The next worker that this thread starts stands that long before its first instruction.
   * @param {number} ms
   */
  delayNextWorker: (ms) => void ask('worker', ms),

  /**
   * Call it as a timer starts. The loop's clock then ticks just before Date does, so that the
   * timer measures 1 ms short. Calls never add up to more than that.
   * @param {number} ms The timer's duration. 0 takes the calls back, and 1 ms later the two clocks
   *   agree again.
   */
  shortenSleep: (ms) => void ask('short', ms),
};
