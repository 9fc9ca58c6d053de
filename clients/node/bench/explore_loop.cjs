// Prints how many paths a second exploreLoop runs; see bench/explore_loop.
'use strict';

const assert = require('node:assert');
const { readFileSync } = require('node:fs');

const { connect } = require('..');

let runs = 0;

/**
 * @param {import('..').Loop} loop
 * @returns {void}
 */
function fiveCallbacks(loop) {
  runs++;
  for (const delayMs of [1, 2, 3]) loop.setTimeout(() => loop.log(`timeout ${delayMs}`), delayMs);
  loop.setImmediate(() => loop.log('immediate'));
  loop.startIo(() => loop.log('io'));
}

/**
 * The server's time counts once it has been stopped. Only /proc tells Node of a child's.
 * @returns {number}
 */
function cpuSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /, '').split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) / 100, 0);
}

/** @returns {Promise<void>} */
async function main() {
  const [start, startCpu] = [performance.now(), cpuSeconds()];
  const client = await connect();
  while (runs < 3000) {
    assert.ok((await client.exploreLoop(fiveCallbacks, { timeLimitMs: 60_000 })).complete);
  }
  await client.close();
  const seconds = [(performance.now() - start) / 1000, cpuSeconds() - startCpu];
  const [wall, cpu] = seconds.map((spent) => Math.round(runs / spent));
  console.log(`Node: ${runs} paths, ${wall} a second, ${cpu} a CPU second`);
}

main();
