// The points at which a socket or a pipe is ready late: when it opens, when it has connected, and
// after each of its callbacks, for whatever comes next.
'use strict';
const clock = require('../../clock/control.cjs');
const { pass } = require('./naming.cjs');
const scopes = require('./scopes.cjs');
const { atEndOfTurn } = require('./turns.cjs');

/** @typedef {import('./naming.cjs').Named} Named */
/** @typedef {{fd: number}} Handle */

// A handle gets its descriptor some turns after it is made, or never.
const MOST_OPENING = 64;

/** @type {Map<Handle, {resource: Named, connecting: boolean}>} */
const opening = new Map();
/** @type {Map<Handle, Named>} Made outside tests, for them all to use. */
const lasting = new Map();
/** @type {Map<Handle, object>} The scope that asked for each delay. */
const delayed = new Map();

/** @param {Handle} handle */
function isConnecting(handle) {
  const owner = Object.getOwnPropertySymbols(handle).find((s) => s.description === 'owner_symbol');
  return Boolean(owner && Reflect.get(handle, owner)?.connecting);
}

/**
 * @param {Handle} handle
 * @param {Named} resource
 */
function awaitReadiness(handle, resource) {
  if (!(handle.fd >= 0)) return;
  const scope = scopes.current();
  const ms = pass('ready', resource, scope.count(`ready ${resource.key}`));
  if (ms === 0) return;
  clock.delayReadiness(handle.fd, ms);
  delayed.set(handle, scope);
}

function checkOpening() {
  for (const [handle, state] of opening) {
    if (!(handle.fd >= 0)) continue;
    const connecting = isConnecting(handle);
    if (connecting && state.connecting) continue;
    awaitReadiness(handle, state.resource);
    state.connecting = connecting;
    if (!connecting) opening.delete(handle);
  }
}

/** Call it when a descriptor may be about to open or connect. */
function expectOpening() {
  if (opening.size > 0) atEndOfTurn(checkOpening);
}

/**
 * @param {Handle & {handle?: Handle}} made A socket that an agent uses again comes in a wrapper.
 * @param {Named} resource
 * @returns {Handle}
 */
function watchHandle(made, resource) {
  const handle = made.handle ?? made;
  if (opening.size === MOST_OPENING) opening.delete([...opening.keys()][0]);
  opening.set(handle, { resource, connecting: false });
  if (!resource.scope.isTest && lasting.size < MOST_OPENING) lasting.set(handle, resource);
  expectOpening();
  return handle;
}

function testStarted() {
  for (const [handle, resource] of lasting) {
    if (handle.fd >= 0) awaitReadiness(handle, resource);
    else if (!opening.has(handle)) lasting.delete(handle);
  }
}

/** A delay that found nothing to hold back must not fall on the next test. */
function testEnded() {
  for (const [handle, scope] of delayed) {
    if (scope !== scopes.current()) continue;
    if (handle.fd >= 0) clock.delayReadiness(handle.fd, 0);
    delayed.delete(handle);
  }
}

module.exports = { watchHandle, awaitReadiness, expectOpening, testStarted, testEnded };
