// What one run is to do, and the log of what it did. Both are files beside the preload, so that a
// process finds them whatever its environment. run_folder.cc writes the one and reads the other.
'use strict';
// Taken now, before a test can mock them.
const { openSync, readFileSync, writeSync } = require('node:fs');
const path = require('node:path');
const { stringify } = JSON;

const FOLDER = path.join(__dirname, '../../..');

/** @type {{root: string, survey: boolean, files: string[], delays: Record<string, number>}} */
const written = JSON.parse(readFileSync(path.join(FOLDER, 'plan.json'), 'utf8'));

const plan = {
  /** Whether to list every point, and the ports and files that the run holds. */
  survey: written.survey,
  /** The test files to run. If empty, all. */
  files: written.files.map((file) => path.resolve(written.root, file)),
  /** Milliseconds, by the id of a point. */
  delays: new Map(Object.entries(written.delays)),
};

// Every process appends to it, one whole line in each write.
const log = openSync(path.join(FOLDER, 'log'), 'a');

/** @param {{event: string} & Record<string, unknown>} entry */
function report(entry) {
  writeSync(log, stringify(entry, wellFormed) + '\n');
}

/**
 * A test's name or message may hold half of a surrogate pair, which is not UTF-8.
 *
 * @param {string} _
 * @param {unknown} value
 */
function wellFormed(_, value) {
  return typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\uFFFD') : value;
}

/** @param {string} file */
function relative(file) {
  return path.relative(written.root, path.resolve(written.root, file)) || '.';
}

module.exports = { plan, report, relative, FOLDER };
