// Turns the rules of lib/node/verified into lists of arguments, as functions that make them.
'use strict';

const SAMPLES = require('./samples');

const LISTS = [
  require('../../lib/node/verified/process'),
  require('../../lib/node/verified/events'),
  require('../../lib/node/verified/values'),
  require('../../lib/node/verified/files'),
  require('../../lib/node/verified/context'),
];
const MEMBERS = Object.assign({}, ...LISTS.map((list) => list.members));
const OPTIONS = Object.assign({}, ...LISTS.map((list) => list.options));

const textOf = (make) => make.text || String(make);

const LOOKS_INTO_VALUES =
  /^(console (log|dir)|util (format|inspect|isDeep\w+)|assert (ifError|\w*[eE]qual)|\w+ structuredClone|\w+# postMessage)$/;

/** The clauses of a member's rule, with the richer samples if it needs them. */
function clausesOfMember(owner, name, major) {
  const rule = MEMBERS[owner][name];
  const isRich = LOOKS_INTO_VALUES.test(`${owner} ${name}`);
  return clausesOf(isRich ? rule.replace(/\bany\b/g, 'value') : rule, major);
}

/** The clauses that hold for that version, without their "since". */
function clausesOf(rule, major) {
  const clauses = rule.split('; ').map((clause) => clause.split('since '));
  const held = clauses.filter(([, first]) => !(major < Number(first)));
  if (clauses.some((clause) => clause[0] === '' && !held.includes(clause))) return [];
  return held.map(([clause]) => clause.trim()).filter(Boolean);
}

/** One with no option, one for each sample of each option, and one with all. */
function optionSamples(types) {
  const made = (entries) =>
    Object.assign(
      (t) => Object.assign({}, ...entries.map(([name, make]) => ({ [name]: make(t) }))),
      {
        get text() {
          return `(t) => ({ ${entries.map(([name, make]) => `${name}: (${textOf(make)})(t)`)} })`;
        },
      },
    );
  const names = Object.keys(types);
  const samples = [made([]), made(names.map((name) => [name, samplesOf(types[name])[0]]))];
  for (const name of names)
    samples.push(
      ...samplesOf(types[name])
        .slice(0, 9)
        .map((make) => made([[name, make]])),
    );
  return samples;
}

function samplesOf(type) {
  const lists = type.split('|').map((name) => {
    if (name in OPTIONS) return optionSamples(OPTIONS[name]);
    if (!Object.prototype.hasOwnProperty.call(SAMPLES, name))
      throw new Error(`no samples of ${name}`);
    return SAMPLES[name];
  });
  return [].concat(...lists);
}

/** Gives `random(count)`, a whole number below `count`. */
function seeded(seed) {
  let state = seed >>> 0;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

/** The parameters of a form such as "(string, count?, ...any)". A rest counts as two. */
function parametersOf(form) {
  const types = form
    .slice(form.indexOf('(') + 1, -1)
    .split(', ')
    .filter(Boolean);
  const last = types[types.length - 1] || '';
  if (last.startsWith('...')) types.splice(-1, 1, `${last.slice(3)}?`, `${last.slice(3)}?`);
  return types.map((type) => ({
    samples: samplesOf(type.replace('?', '')),
    isOptional: type.endsWith('?'),
  }));
}

/** Every sample of every parameter comes up, and so does each number of arguments. */
function argumentLists(form) {
  const parameters = parametersOf(form);
  const random = seeded(form.length);
  const most = Math.max(1, ...parameters.map(({ samples }) => samples.length));
  const lists = [];
  for (let index = 0; index < most; index++) {
    lists.push(parameters.map(({ samples }) => samples[index % samples.length]));
    if (parameters.filter(({ samples }) => samples.length > 1).length > 1)
      lists.push(parameters.map(({ samples }) => samples[random(samples.length)]));
  }
  parameters.forEach(({ isOptional }, count) => {
    if (!isOptional) return;
    const given = parameters.slice(0, count);
    const rounds = Math.max(1, ...given.map(({ samples }) => samples.length));
    for (let index = 0; index < rounds; index++)
      lists.push(given.map(({ samples }) => samples[index % samples.length]));
  });
  return lists;
}

module.exports = {
  MEMBERS,
  argumentLists,
  clausesOfMember,
  parametersOf,
  samplesOf,
  seeded,
  textOf,
};
