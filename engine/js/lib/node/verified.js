// Everything of Node's that a script may use without a gap. members/rules.js explains the rules.
//
// std_test/members compares each entry with the real Node of every profile: it reads each member,
// and calls each form with samples of its types. So the lists use nothing of this library.
'use strict';

const lists = [
  require('node/verified/process'),
  require('node/verified/events'),
  require('node/verified/values'),
  require('node/verified/files'),
  require('node/verified/context'),
];

module.exports = {
  members: Object.assign({}, ...lists.map((list) => list.members)),
  types: Object.assign({}, require('node/verified/types'), ...lists.map((list) => list.options)),
};
