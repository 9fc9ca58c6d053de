// Runs a function once the current callback is over, with the ticks and promise jobs that follow
// from it, and before the loop goes on. Those that were queued anyway keep their order.
'use strict';

// Taken now, before fake timers can replace them.
const { nextTick } = process;
const settled = Promise.resolve();

// A tick that a promise job queues runs after all promise jobs. Streams go to and fro a few times.
const ROUNDS = 3;

/**
 * @param {() => void} action
 * @param {number} [rounds]
 */
function atEndOfTurn(action, rounds = ROUNDS) {
  if (rounds === 0) action();
  else settled.then(() => nextTick(atEndOfTurn, action, rounds - 1));
}

module.exports = { atEndOfTurn };
