// A listener for a type of event that Chromium can send, and we never do, is a gap. Such a type is
// known by its `on...` property, which the real target has and the list of verified members lacks.
'use strict';

const { ownerOf } = require('binding');
const { unverified } = require('members/doubt');
const { recorded } = require('members/fallback');
const { ruleOf } = require('members/rules');

/** An event of one of these can reach the listeners of another. */
const IN_THE_TREE = ['globalThis', 'Document#', 'Element#'];
/** What a user can cause though no property is named after it. */
const WITHOUT_PROPERTY =
  /^(DOM(?!ContentLoaded$)[A-Z]|webkit|composition|touch|focus(in|out)$|textInput$)/;

/** @type {Set<string>} The types of which an event was left out, since nothing could hear it. */
const unsentTypes = new Set();

/**
 * @param {object} target
 * @param {string} type
 */
function doubtType(target, type) {
  if (unsentTypes.has(type)) unverified(`listens for ${type} only after causing it`);
  const owner = ownerOf(target) ?? '';
  const isInTree = IN_THE_TREE.includes(owner);
  const owners = isInTree ? IN_THE_TREE : [owner];
  if (owners.some((each) => ruleOf(each, `on${type}`))) return;
  if (
    owners.some((each) => recorded(each, `on${type}`)) ||
    (isInTree && WITHOUT_PROPERTY.test(type))
  )
    unverified(`listens for ${type}`);
}

module.exports = { doubtType, unsentTypes };
