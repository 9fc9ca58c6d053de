// Gives each point its id, and looks up its delay. Tokens hold these ids, so what goes into one
// must never change within `th1`: the test's name and its file, the kind of point, the
// type of resource, the words of the line that made it, and which of that line's resources and
// callbacks it is. No line number, absolute path or process is part of it.
'use strict';
const path = require('node:path');
const { plan, relative, report } = require('./plan.cjs');
const scopes = require('./scopes.cjs');

/** @typedef {import('./sites.cjs').Site} Site */
/** @typedef {InstanceType<typeof scopes.Scope>} Scope */
/** @typedef {'start' | 'callback' | 'after' | 'pool' | 'launch' | 'ready' | 'date'} Kind */

/**
 * A timer, request or handle that the user's code made.
 *
 * @typedef {object} Named
 * @property {string} type
 * @property {Site} site
 * @property {Scope} scope Where it was made.
 * @property {number} nth
 * @property {string} key
 */

// Later passes of a line seldom show what its first ones do not.
const MOST_PASSES = 25;
const MOST_PASSES_OF_BOTH = 3;
const DIGITS = '0123456789abcdefghjkmnpqrstvwxyz';

/**
 * @param {string} text
 * @returns {string} 50 bits, as ten characters. Loading `crypto` would slow every process's start.
 */
function hash(text) {
  let digits = '';
  for (const multiplier of [0x01000193, 0x5bd1e995]) {
    let value = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) {
      value = Math.imul(value ^ text.charCodeAt(i), multiplier);
      value ^= value >>> 15;
    }
    value = Math.imul(value, 0x85ebca6b);
    for (let shift = 27; shift > 2; shift -= 5) digits += DIGITS[(value >>> shift) & 31];
  }
  return digits;
}

/** @param {string} file One outside the working folder may be in a new place in every run. */
function lastingName(file) {
  return relative(file).startsWith('..') ? path.basename(file) : relative(file);
}

/**
 * @param {string} type
 * @param {Site} site
 * @returns {Named}
 */
function nameResource(type, site) {
  const scope = scopes.current();
  const file = scopes.isSharedByFiles(scope) ? lastingName(site.origin) : '';
  const line = `${file} ${type} ${site.words}`;
  const nth = scope.count(line);
  return { type, site, scope, nth, key: `${scope.key}\n${line} ${nth}` };
}

/**
 * @param {Named} resource
 * @returns {import('./scopes.cjs').Owner}
 */
function ownerOf({ site }) {
  const scope = scopes.current();
  if (scope.owner && !scopes.isSharedByFiles(scope)) return scope.owner;
  return { file: relative(site.origin || site.file), name: '' };
}

/**
 * A point, in the scope that is current.
 *
 * @param {Kind} kind
 * @param {Named} resource
 * @param {number} call Which of its callbacks, from 1. 0 is its start.
 * @returns {{ms: number, note: () => void}} Its delay, and a function that logs that it was passed.
 */
function point(kind, resource, call) {
  const { type, site, nth, key } = resource;
  if (Math.max(nth, call) > MOST_PASSES || Math.min(nth, call) > MOST_PASSES_OF_BOTH) {
    return { ms: 0, note() {} };
  }
  const id = hash(`${scopes.current().key}\n${kind} ${call}\n${key}`);
  const ms = plan.delays.get(id) ?? 0;
  const owner = plan.survey ? ownerOf(resource) : undefined;
  const note = () => {
    if (ms > 0) report({ event: 'reached', id });
    if (!owner) return;
    const place = { file: relative(site.file), line: site.line };
    report({ event: 'point', id, kind, type, ...place, nth, call, owner });
  };
  return { ms, note };
}

/**
 * Passes a point.
 *
 * @param {Kind} kind
 * @param {Named} resource
 * @param {number} call
 * @returns {number} Its delay, which the caller applies.
 */
function pass(kind, resource, call) {
  const { ms, note } = point(kind, resource, call);
  note();
  return ms;
}

/**
 * @param {Named} resource A process or a worker.
 * @returns {import('./scopes.cjs').Heritage} The scope of all that runs in it.
 */
function heritageOf(resource) {
  return { key: hash(resource.key), owner: ownerOf(resource) };
}

module.exports = { nameResource, point, pass, heritageOf };
