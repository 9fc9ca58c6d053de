// Hunts each sample suite of tests/hunt, then reruns it plainly for as much CPU time while other
// threads keep the cores busy, and prints how many of its flaky tests each way made fail.
// The load's own CPU time is not counted, which favours the reruns. bench/flakes starts this.
//
//   --load THREADS   How many threads spin beside the reruns (default: two for each core)
//   --budget TIMES   The reruns' CPU time, as a multiple of the hunt's (default: 1)
//   --suite NAME     Only this folder of tests/hunt/samples; may be repeated
'use strict';
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const { parseArgs } = require('node:util');
const { Worker } = require('node:worker_threads');
const { ENVIRONMENT, SUITES, failuresIn } = require('../tests/hunt/suites.cjs');

/** @typedef {(typeof SUITES)[number]} Suite */
/** @typedef {{found: number, runs: number, seconds: number}} Score */

const LONGEST_RUN_MS = 600_000;
const TICKS_PER_SECOND = Number(execFileSync('getconf', ['CLK_TCK']));

/** Of all our descendants that have ended: the fields cutime and cstime in proc(5). */
function childSeconds() {
  const fields = fs.readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

/**
 * @param {Suite} suite
 * @param {string[]} command
 */
function run({ folder }, [program, ...args]) {
  const options = { cwd: folder, env: ENVIRONMENT, timeout: LONGEST_RUN_MS };
  const result = spawnSync(program, args, { ...options, encoding: 'utf8' });
  if (result.error) throw result.error;
  return result;
}

/**
 * @param {Suite} suite
 * @param {string} tickwise
 * @returns {Score}
 */
function hunt(suite, tickwise) {
  const start = childSeconds();
  const { stdout } = run(suite, [tickwise, 'hunt', '--json', '--', ...suite.command]);
  const { flaky, runs, followUpRuns } = JSON.parse(stdout);
  return { found: flaky.length, runs: runs + followUpRuns, seconds: childSeconds() - start };
}

/**
 * @param {Suite} suite
 * @param {number} seconds
 * @param {number} threads
 * @returns {Promise<Score>}
 */
async function rerun(suite, seconds, threads) {
  const load = Array.from({ length: threads }, () => new Worker('for (;;);', { eval: true }));
  const start = childSeconds();
  const failed = new Set();
  let runs = 0;
  try {
    for (; childSeconds() - start < seconds; runs++) {
      const { stdout, stderr } = run(suite, suite.command);
      for (const title of failuresIn(stdout + stderr, [...suite.flaky.keys()])) failed.add(title);
    }
  } finally {
    await Promise.all(load.map((worker) => worker.terminate()));
  }
  return { found: failed.size, runs, seconds: childSeconds() - start };
}

/** @param {Score[]} scores */
function total(scores) {
  /** @param {keyof Score} field */
  const sum = (field) => scores.reduce((all, score) => all + score[field], 0);
  return { found: sum('found'), runs: sum('runs'), seconds: sum('seconds') };
}

/**
 * @param {string} name
 * @param {number} flaky
 * @param {Score[]} scores
 */
function printRow(name, flaky, ...scores) {
  const cells = scores.map(
    ({ found, runs, seconds }) =>
      `${found} in ${runs} runs, ${seconds.toFixed(0)} s | ${((60 * found) / seconds).toFixed(1)}`,
  );
  console.log(`| ${name} | ${flaky} | ${cells.join(' | ')} |`);
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      load: { type: 'string', default: String(2 * os.availableParallelism()) },
      budget: { type: 'string', default: '1' },
      suite: { type: 'string', multiple: true },
    },
  });
  console.log('| Suite | Flaky tests | `hunt` | Per CPU minute | Reruns | Per CPU minute |');
  console.log('|---|--:|---|--:|---|--:|');
  const suites = SUITES.filter(({ name }) => values.suite?.includes(name) ?? true);
  const rows = [];
  for (const suite of suites) {
    const hunted = hunt(suite, positionals[0]);
    const plain = await rerun(suite, hunted.seconds * Number(values.budget), Number(values.load));
    printRow(suite.name, suite.flaky.size, hunted, plain);
    rows.push({ hunted, plain });
  }
  const flaky = suites.reduce((all, suite) => all + suite.flaky.size, 0);
  printRow('All', flaky, total(rows.map((row) => row.hunted)), total(rows.map((row) => row.plain)));
}

main();
