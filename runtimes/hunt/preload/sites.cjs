// Finds the line of the user's code that is responsible for what runs now.
'use strict';
const { FOLDER } = require('./plan.cjs');
const { isRunnerCode } = require('./runners/index.cjs');
const { originalPlace, pathOf, textOf } = require('./source_maps.cjs');

/** @typedef {import('./runners/index.cjs').Place} Place */

/**
 * @typedef {object} Site
 * @property {string} file
 * @property {number} line
 * @property {string} words What the line says. Unlike its number, that outlasts edits around it.
 * @property {string} origin The file of the outermost caller in the project, such as a test file.
 * @property {boolean} inProject If not, it is in a package.
 */

/** @typedef {'project' | 'package' | 'runner' | 'other'} Author */

const FRAMES = 32;
// Loading a module, and opening standard output, are not the work of the line that needs them.
const HOUSEKEEPING = /^node:internal\/(modules\/|bootstrap\/switches\/)/;
// A spy only passes the user's call on.
const SPY = /\/node_modules\/(jest-mock|@vitest\/spy)\//;
const PACKAGE = /\/(node_modules|\.yarn|corepack|yarn[^/]*\/(lib|bin)|usr\/share\/nodejs)\//;

/** @type {Map<string, Author>} */
const authors = new Map();
/** @type {Map<string, Omit<Site, 'origin'>>} */
const sites = new Map();
const RealError = Error;

/** @returns {NodeJS.CallSite[]} */
function stack() {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  try {
    RealError.prepareStackTrace = (_, frames) => frames;
    RealError.stackTraceLimit = FRAMES;
    const frames = /** @type {unknown} */ (new RealError().stack);
    return Array.isArray(frames) ? frames : [];
  } catch {
    // With --frozen-intrinsics.
    return [];
  } finally {
    Reflect.set(RealError, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(RealError, 'stackTraceLimit', stackTraceLimit);
  }
}

/**
 * @param {string} name
 * @returns {Author}
 */
function classify(name) {
  if (SPY.test(name) || name.startsWith(FOLDER)) return 'other';
  if (isRunnerCode(name) || HOUSEKEEPING.test(name)) return 'runner';
  if (!/^(\/|file:|\[eval\d*\]$|\[stdin\]$|\[worker eval\]$)/.test(name)) return 'other';
  return PACKAGE.test(name) ? 'package' : 'project';
}

/** @param {NodeJS.CallSite} frame */
function authorOf(frame) {
  const name = frame.getFileName() ?? '';
  let author = authors.get(name);
  if (!author) authors.set(name, (author = classify(name)));
  return author;
}

/** @param {Place} place Layout, quotes and a comment at the end make no difference. */
function wordsAt({ file, line }) {
  const text = textOf(file).split(/\r\n?|\n/, line)[line - 1] ?? `line ${line}`;
  return text.replace(/(^|\s)\/\/.*|\/\*.*?\*\//g, '').replace(/[^\p{L}\p{N}]/gu, '');
}

/** @param {NodeJS.CallSite} frame */
function siteOf(frame) {
  const name = frame.getFileName() ?? '';
  const line = frame.getLineNumber() ?? 0;
  const column = frame.getColumnNumber() ?? 0;
  const key = `${name}:${line}:${column}`;
  let site = sites.get(key);
  if (!site) {
    const inProject = authorOf(frame) === 'project';
    const place = inProject ? originalPlace(frame) : { file: pathOf(name), line };
    sites.set(key, (site = { ...place, words: wordsAt(place), inProject }));
  }
  return site;
}

/**
 * The nearest caller in the project, or else the outermost one in a package. `runner` if a runner
 * makes the call for itself, and nothing if only Node's own code is on the stack.
 *
 * @returns {Site | 'runner' | undefined}
 */
function currentSite() {
  const frames = stack();
  let inPackage;
  for (const frame of frames) {
    const author = authorOf(frame);
    if (author === 'project') {
      const outermost = frames.findLast((other) => authorOf(other) === 'project') ?? frame;
      return { ...siteOf(frame), origin: siteOf(outermost).file };
    }
    if (author === 'package') inPackage = frame;
    if (author === 'runner') {
      if (inPackage) break;
      return 'runner';
    }
  }
  return inPackage && { ...siteOf(inPackage), origin: '' };
}

/** @returns {Place | undefined} The nearest caller in the project, through any other code. */
function userPlace() {
  const frame = stack().find((candidate) => authorOf(candidate) === 'project');
  return frame && originalPlace(frame);
}

module.exports = { currentSite, userPlace };
