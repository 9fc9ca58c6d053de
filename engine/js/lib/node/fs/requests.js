// Carries out the plan of an fs call, at once or as jobs of the thread pool.
'use strict';

const binding = require('binding');
const { pathOf } = require('node/fs/volume');

/** @typedef {import('node/fs/operations').Plan} Plan */

/** @type {Set<{paths: string[], writes?: boolean}>} */
const inFlight = new Set();
let writersInFlight = 0;

/** @type {(a: string, b: string) => boolean} */
const overlap = (a, b) => a === b || a.startsWith(`${b}/`) || b.startsWith(`${a}/`);

/**
 * A real call takes effect at any time while it is in flight; ours does when its first job ends.
 * @param {Plan} plan
 */
function claim({ targets, writes }) {
  const paths = targets.map(pathOf);
  for (const other of writes || writersInFlight > 0 ? inFlight : []) {
    if ((writes || other.writes) && other.paths.some((a) => paths.some((b) => overlap(a, b)))) {
      binding.noteGap('two fs calls use one file at the same time, and one of them changes it');
      break;
    }
  }
  return { paths, writes };
}

/** @param {Plan} plan */
function runNow(plan) {
  claim(plan);
  return plan.run();
}

/**
 * @param {string} name
 * @param {Plan} plan
 * @param {boolean} forPromise
 * @param {(error: unknown, result?: unknown) => void} done
 */
function submit(name, plan, forPromise, done) {
  const { signal } = plan;
  const abortError = () =>
    new (require('std/errors').AbortError)(undefined, { cause: signal.reason });
  if (plan.inexact || signal)
    binding.noteGap(`the turns of this form of fs.${name} are only close to Node's`);
  if (plan.targets[0] === 1) binding.noteGap('a thread of the pool writes to standard output');
  if (signal?.aborted) return done(abortError());

  const claimed = claim(plan);
  inFlight.add(claimed);
  if (plan.writes) writersInFlight++;
  /** @type {unknown} */
  let error = null;
  /** @type {unknown} */
  let result;
  const finish = () => {
    inFlight.delete(claimed);
    if (plan.writes) writersInFlight--;
    done(signal?.aborted ? abortError() : error, result);
  };
  const begin = () => {
    try {
      result = plan.run();
    } catch (thrown) {
      error = thrown;
    }
    const jobsLeft = (plan.jobs?.(forPromise) ?? 1) - 1;
    if (jobsLeft === 0) finish();
    else binding.startPoolJobs(jobsLeft, false, labelled(finish, `fs.${name}`));
  };
  binding.startPoolJobs(
    1,
    true,
    labelled(begin, plan.jobs ? `fs.${name} (first job)` : `fs.${name}`),
  );
}

/** @type {(callback: () => void, value: string) => () => void} */
const labelled = (callback, value) => Object.defineProperty(callback, 'name', { value });

module.exports = { runNow, submit };
