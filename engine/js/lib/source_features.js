// What follows from the syntax of the sources that a run has loaded (source/source_features.h).
'use strict';

const { searching, sourceHas, warn } = require('binding');

/**
 * A platform adds the features that its runtime treats otherwise, each with a warning.
 * @type {Record<string, string>}
 */
const warnings = {};

/** @type {Set<string>} */
const loaded = new Set();

/** @param {string} name */
function warnUnparsed(name) {
  const file = name.startsWith('/') ? name.slice(name.lastIndexOf('/') + 1) : 'a data URL';
  warn(`Tickwise's parser cannot read ${file}, so it was not checked for differences from V8`);
}

/**
 * @param {string} name
 * @param {string} feature
 */
function has(name, feature) {
  const answer = sourceHas(name, feature);
  if (answer === undefined) warnUnparsed(name);
  return answer === true;
}

/**
 * The source is about to run.
 * @param {string} name
 * @param {boolean} lacksRewrites
 */
function noteSource(name, lacksRewrites) {
  loaded.add(name);
  if (lacksRewrites) warnUnparsed(name);
  if (searching() && has(name, 'assignedBuiltIn'))
    require('members/patches').watchPatches(name, anySourceHas('propertyDescriptor'));
  for (const feature in warnings) {
    if (has(name, feature)) warn(warnings[feature]);
  }
}

/**
 * Ask only when the answer matters, since it may take parsing every source.
 * @param {string} feature
 */
const anySourceHas = (feature) => [...loaded].some((name) => has(name, feature));

module.exports = { anySourceHas, noteSource, warnings };
