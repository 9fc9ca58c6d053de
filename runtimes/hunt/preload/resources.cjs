// Follows timers, requests and handles with async_hooks, and passes the points in the life of each
// one that the user's code made.
'use strict';
const { createHook, executionAsyncResource } = require('node:async_hooks');
const { promiseHooks } = require('node:v8');
const clock = require('../../clock/control.cjs');
const descriptors = require('./descriptors.cjs');
const { heritageOf, nameResource, pass, point } = require('./naming.cjs');
const scopes = require('./scopes.cjs');
const { currentSite } = require('./sites.cjs');
const { atEndOfTurn } = require('./turns.cjs');

/** @typedef {import('./naming.cjs').Named} Named */
/** @typedef {'timer' | 'file' | 'lookup' | 'job' | 'connect' | 'handle' | 'launch' | 'other'} Family */

/**
 * @typedef {object} Followed
 * @property {Family} family
 * @property {Named} [named] Absent if it is not the user's.
 * @property {number} call Its latest callback, as the current scope counts them.
 * @property {{fd: number}} [handle]
 * @property {() => void} [noteJob]
 */

/** @type {[Family, RegExp][]} */
const FAMILIES = [
  ['timer', /^(Timeout|Immediate)$/],
  ['file', /^(FSREQ(CALLBACK|PROMISE)|FILEHANDLECLOSEREQ)$/],
  ['lookup', /^GET(ADDR|NAME)INFOREQWRAP$/],
  ['connect', /^(TCP|PIPE)CONNECTWRAP$/],
  ['handle', /^(TCP|PIPE|UDP)(SERVER)?WRAP$/],
  ['launch', /^(PROCESSWRAP|WORKER)$/],
  ['other', /^(WRITE|SHUTDOWN|UDPSEND|QUERY|TLS|FSEVENT|SIGNAL)WRAP$|^(MESSAGEPORT|STATWATCHER)$/],
  ['other', /^HTTP(INCOMINGMESSAGE|CLIENTREQUEST|2STREAM)$/],
  ['job', /^([A-Z\d]+REQUEST|ZLIB)$/],
];
// A stack costs some microseconds, which a loop of immediates would pay millions of times.
const MOST_STACKS_IN_TEST = 2000;
const MOST_STACKS_OUTSIDE = 50000;

/** @type {Map<string, Family | undefined>} */
const families = new Map();
/** @type {WeakMap<object, Followed>} */
const followed = new WeakMap();
/** @type {Named | undefined} Whose callback began this turn. It answers for all that follows. */
let cause;
let turnHasAfterPoint = false;
/** @type {Set<Followed>} */
const fileJobs = new Set();
let jobIsDelayed = false;
let sleepIsShortened = false;

/** @param {number} ms */
function pause(ms) {
  if (ms > 0) clock.pause(ms);
}

/**
 * @param {Named} named
 * @param {number} call
 */
function passAfterPoint(named, call) {
  turnHasAfterPoint = true;
  const scope = scopes.current();
  const ms = pass('after', named, call);
  if (ms > 0) atEndOfTurn(() => scope.ended || clock.pause(ms));
}

/** @param {number} ms */
function delayJob(ms) {
  if (ms > 0 || jobIsDelayed) clock.delayNextJob(ms);
  jobIsDelayed = ms > 0;
  if (jobIsDelayed) atEndOfTurn(() => delayJob(0));
}

/** @param {string} type */
function responsibleSite(type) {
  const scope = scopes.current();
  if (scope.count(type) > (scope.isTest ? MOST_STACKS_IN_TEST : MOST_STACKS_OUTSIDE)) return;
  const site = currentSite();
  if (site === 'runner') return;
  if (site?.inProject) return site;
  // Outside tests, a package with no caller in the project is some tool's.
  return cause?.site ?? (scope.isTest ? site : undefined);
}

/**
 * @param {Followed} entry
 * @param {Named} named
 * @param {any} resource
 */
function passStartPoints(entry, named, resource) {
  const { family } = entry;
  if (family === 'handle') entry.handle = descriptors.watchHandle(resource, named);
  if (family === 'handle' || family === 'other') return;
  if (family === 'job') {
    // The synchronous forms make the same resource, so only a callback shows that there was a job.
    const { ms, note } = point('pool', named, 0);
    entry.noteJob = note;
    delayJob(ms);
    return;
  }

  pause(pass('start', named, 0));
  if (family === 'file') {
    // With no delay, files answer in the order of the calls, so that a run can be repeated.
    if (fileJobs.size > 0) clock.pause(0);
    fileJobs.add(entry);
  }
  if (family === 'file' || family === 'lookup') delayJob(pass('pool', named, 0));
  if (family === 'connect') descriptors.expectOpening();
  if (family === 'launch') {
    const ms = pass('launch', named, 0);
    if (ms > 0) (named.type === 'WORKER' ? clock.delayNextWorker : clock.delayNextProcess)(ms);
  }
  if (named.type === 'Timeout' && pass('date', named, 0) > 0) {
    clock.shortenSleep(resource._idleTimeout);
    sleepIsShortened = true;
  }
  if (!turnHasAfterPoint) passAfterPoint(named, 0);
}

/**
 * @param {number} _id
 * @param {string} type
 * @param {number} _trigger
 * @param {object} resource
 */
function init(_id, type, _trigger, resource) {
  if (type === 'PROMISE' || type === 'TickObject') return;
  if (!families.has(type)) families.set(type, FAMILIES.find(([, names]) => names.test(type))?.[0]);
  const family = families.get(type);
  if (!family) return;
  const site = responsibleSite(type);
  const named = site && nameResource(type, site);
  /** @type {Followed} */
  const entry = { family, named, call: 0 };
  followed.set(resource, entry);
  if (named) passStartPoints(entry, named, resource);
  else delayJob(0);
  if (type === 'PROCESSWRAP' || type === 'WORKER')
    scopes.bequeath(type, named && heritageOf(named));
}

function before() {
  const entry = followed.get(executionAsyncResource());
  if (!entry) return;
  cause = entry.named;
  turnHasAfterPoint = cause !== undefined;
  if (!cause) return;
  scopes.resume(cause.scope);
  fileJobs.delete(entry);
  entry.noteJob?.();
  entry.noteJob = undefined;
  entry.call = scopes.current().count(cause.key);
  pause(pass('callback', cause, entry.call));
}

function after() {
  const entry = followed.get(executionAsyncResource());
  // A callback that ended its test, or began the next, has no point after it.
  if (!entry?.named || entry.named !== cause) return;
  passAfterPoint(entry.named, entry.call);
  if (entry.handle) descriptors.awaitReadiness(entry.handle, entry.named);
  if (entry.family === 'connect') descriptors.expectOpening();
}

/** A timer can outlast its test, and while the loop's clock is ahead no other sleep is short. */
function alignClocks() {
  if (!sleepIsShortened) return;
  sleepIsShortened = false;
  clock.shortenSleep(0);
  clock.pause(1);
}

function forgetTurn() {
  cause = undefined;
  turnHasAfterPoint = false;
  fileJobs.clear();
}

function watchResources() {
  // A hook on every promise would triple the time of some suites, and no point needs one.
  const { createHook: createPromiseHook } = promiseHooks;
  promiseHooks.createHook = () => () => {};
  createHook({ init, before, after }).enable();
  promiseHooks.createHook = createPromiseHook;

  return {
    testStarted() {
      forgetTurn();
      descriptors.testStarted();
    },
    testEnded() {
      forgetTurn();
      descriptors.testEnded();
      alignClocks();
    },
  };
}

module.exports = { watchResources };
