// probe.js MAJOR FOLDER [OWNER,... [NAME [INDEX]]]
//
// Uses every verified member, or one, and prints what happens after a line "@ OWNER NAME INDEX".
// record.js runs it on real Nodes, and members_test.cc on each profile. FOLDER is for scratch files.
'use strict';

const { createTrial } = require('./trial');

const [major, folder, owners, name, index] = process.argv.slice(2);
const isChosen = (owner) => !owners || owners.split(',').includes(owner);

function methodsOf(each) {
  if (!isChosen(each)) return [];
  const lines = require('./recording').linesOf(`${each} `);
  return lines
    .filter((line) => line.type === 'function' && line.covers(major))
    .map((line) => line.name);
}

const steps = [];
const members = [
  ...require('./language_uses').languageUses(methodsOf),
  ...require('./listed_uses').listedUses(Number(major)),
];
members.push(
  ...members.splice(
    members.findIndex(([member]) => member === 'process exit'),
    1,
  ),
);
for (const [member, usesOf] of members) {
  if (!isChosen(member.split(' ')[0]) || (name && name !== member.split(' ')[1])) continue;
  usesOf().forEach((use, at) => {
    if (index === undefined || Number(index) === at) steps.push({ label: `${member} ${at}`, use });
  });
}

function runFrom(at) {
  if (at === steps.length) return;
  const t = Object.assign(createTrial(folder), { major });
  process.stdout.write(`\n@ ${steps[at].label}\n`);
  let timer;
  new Promise((resolve, reject) => {
    timer = setTimeout(reject, 10000, new Error('it never ended'));
    Promise.resolve(steps[at].use(t)).then(resolve, reject);
  })
    .catch((error) => t.log('threw', error))
    .then(() => clearTimeout(timer))
    .then(t.runLastSteps)
    .then(() => t.attempt(t.cleanUp))
    .then(() => setImmediate(() => setImmediate(runFrom, at + 1)));
}

process.stdout.on('error', () => process.exit(1));
process.on('uncaughtException', (error) => createTrial(folder).log('uncaught', error));
process.on('unhandledRejection', (error) => createTrial(folder).log('unhandled', error));
runFrom(0);
