// What follows from the features that source_features.cc finds in a source.
'use strict';

const { noteGap, warn } = require('binding');

/** @type {Record<string, string>} */
const ALWAYS_GAPS = {
  stack: 'the script may read a stack trace',
  inexactPower: 'the script takes a power whose last digits may depend on the engine',
  locale: 'the script depends on the locale',
  timeZone: 'the script depends on the time zone',
  unreadCode: 'the script runs code that was not checked for differences from V8',
  weakReference: 'the script depends on garbage collection',
};

/**
 * A platform adds the features that its runtime treats otherwise, each with a warning.
 * @type {Record<string, string>}
 */
const warnings = {};

/** @param {string[]} features */
function noteFeatures(features) {
  for (const feature of features) {
    if (feature in ALWAYS_GAPS) noteGap(ALWAYS_GAPS[feature]);
    if (feature === 'descriptorNumber') require('descriptors').noteNumberUse();
    if (feature === 'hiddenCall') require('sorting').noteHiddenCalls();
    if (feature === 'propertyDescriptor') require('engine_errors').noteDescriptorReads();
    if (feature in warnings) warn(warnings[feature]);
  }
}

module.exports = { noteFeatures, warnings };
