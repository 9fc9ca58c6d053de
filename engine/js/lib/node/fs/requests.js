// Carries out the plan of an fs call, at once or as jobs of the thread pool.
'use strict';

const binding = require('binding');
const { runWhole } = require('node/fs/sequences');
const { pathOf } = require('node/fs/volume');

/** @typedef {import('node/fs/operations').Plan} Plan */

/** @type {Set<Call>} */
const inFlight = new Set();
/** @type {Map<number, Call>} By what `startPoolJobs` gave for their present jobs. */
const byRequest = new Map();
let changersInFlight = 0;

/** @type {(a: string, b: string) => boolean} */
const overlap = (a, b) => a === b || a.startsWith(`${b}/`) || b.startsWith(`${a}/`);

/** @type {(callback: () => void, value: string) => () => void} */
const labelled = (callback, value) => Object.defineProperty(callback, 'name', { value });

/** Gives effect to each job that has finished, even if its callback comes later in this poll. */
function catchUp() {
  for (const request of binding.takeFinishedJobs()) byRequest.get(request)?.doJob();
}

/**
 * Marks the calls in flight that race with a new one. A real job takes effect at any time while it
 * is in flight, and ours only when it finishes, so a race is a gap.
 * @param {Plan} plan
 * @param {string[]} paths Of its targets.
 * @returns {boolean} Whether there are any.
 */
function findRaces({ targets, writes, closes }, paths) {
  let races = false;
  for (const other of writes || closes || changersInFlight > 0 ? inFlight : []) {
    const changesFile =
      (writes || other.plan.writes) && other.paths.some((a) => paths.some((b) => overlap(a, b)));
    const closesDescriptor = (closes || other.plan.closes) && other.plan.targets[0] === targets[0];
    if (changesFile || closesDescriptor) races = other.races = true;
  }
  if (races) {
    binding.noteGap('two fs calls use one file at the same time, and one of them changes it');
    binding.noteFileJobsMatter();
  }
  return races;
}

/** An asynchronous call in flight. */
class Call {
  /** @type {{error: unknown, result?: unknown} | undefined} Once its last job has finished. */
  outcome;
  jobsDone = 0;
  jobsAhead = 1;

  /**
   * @param {string} label
   * @param {Plan} plan
   * @param {'callback' | 'promise'} form
   * @param {(error: unknown, result?: unknown) => void} done
   */
  constructor(label, plan, form, done) {
    this.label = label;
    this.plan = plan;
    this.sequence = plan.sequence?.(form);
    this.done = done;
    this.paths = plan.targets.map(pathOf);
    this.races = findRaces(plan, this.paths);
    this.sourceAtStart = plan.source?.slice();
  }

  doJob() {
    if (this.outcome) return;
    this.jobsDone++;
    try {
      const step = this.sequence?.next() ?? { done: true, value: this.plan.run?.() };
      if (step.done) this.outcome = { error: null, result: step.value };
      else this.jobsAhead = Number(step.value ?? 1);
    } catch (error) {
      this.outcome = { error };
    }
    if (!this.outcome && this.plan.isOneJobUnsplit) binding.noteFileJobsMatter();
  }

  start() {
    inFlight.add(this);
    if (this.plan.writes || this.plan.closes) changersInFlight++;
    const label = this.sequence ? `${this.label} (first job)` : this.label;
    if (binding.splitsFileCalls())
      this.#await(1, label, !this.races && this.plan.outlastsFirstJob?.());
    else binding.startPoolJobs(1, true, labelled(this.#doWhole.bind(this), label));
    if (this.plan.fills && binding.lendBuffer()) this.doJob();
  }

  /**
   * Jobs with no callback between them keep a search small, since their order leaves no trace.
   * @param {number} jobs
   * @param {string} label
   * @param {boolean} [isContinued] More jobs are sure to follow, unless a race comes.
   */
  #await(jobs, label, isContinued) {
    const finished = () => {
      catchUp();
      byRequest.delete(request);
      if (this.outcome && isContinued) binding.noteFileJobsMatter();
      if (this.outcome) this.#finish();
      else this.#await(this.races ? 1 : this.jobsAhead, this.label);
    };
    const request = binding.startPoolJobs(
      jobs,
      this.jobsDone === 0,
      labelled(finished, label),
      isContinued,
    );
    byRequest.set(request, this);
  }

  /** For a witness in which all of a call takes effect with its first job. */
  #doWhole() {
    while (!this.outcome) this.doJob();
    if (this.plan.isOneJobUnsplit || this.jobsDone === 1) return this.#finish();
    binding.startPoolJobs(this.jobsDone - 1, false, labelled(this.#finish.bind(this), this.label));
  }

  #finish() {
    inFlight.delete(this);
    if (this.plan.writes || this.plan.closes) changersInFlight--;
    if (this.sourceAtStart?.some((byte, index) => byte !== this.plan.source?.[index])) {
      binding.noteGap(`the script changes a Buffer while ${this.label} writes it`);
      binding.noteFileJobsMatter();
    }
    this.done(this.outcome?.error, this.outcome?.result);
  }
}

/** @param {Plan} plan */
function runNow(plan) {
  catchUp();
  findRaces(plan, plan.targets.map(pathOf));
  return plan.sequence ? runWhole(plan.sequence('sync')) : plan.run?.();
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

  catchUp();
  new Call(`fs.${name}`, plan, forPromise ? 'promise' : 'callback', (error, result) =>
    done(signal?.aborted ? abortError() : error, result),
  ).start();
}

module.exports = { runNow, submit };
