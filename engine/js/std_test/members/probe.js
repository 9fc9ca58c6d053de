// probe.js MAJOR FOLDER [OWNER,... [NAME [INDEX]] | --except LABEL... | --one-of LABEL...]
//
// Uses every verified member, or those chosen, and prints what happens after a line "@ LABEL". A
// label is "OWNER NAME INDEX". record.js runs this on real Nodes, and members_test.cc on each
// profile. FOLDER is for scratch files.
'use strict';

const { createTrial } = require('./trial');

const [major, folder, ...choice] = process.argv.slice(2);
const labels = choice.slice(1);
const excepted = new Set(choice[0] === '--except' ? labels : []);
const drawn = choice[0] === '--one-of' && labels[Math.floor(Math.random() * labels.length)];
const [owners, name, index] = drawn ? drawn.split(' ') : choice[0] === '--except' ? [] : choice;
const chosenOwners = owners && owners.split(',');
const isChosen = (owner, member = name) =>
  (!owners || chosenOwners.includes(owner)) && (!name || name === member);

function methodsOf(each) {
  if (!isChosen(each)) return [];
  if (name) return [name];
  const lines = require('./recording').linesOf(`${each} `);
  return lines
    .filter((line) => line.type === 'function' && line.covers(major))
    .map((line) => line.name);
}

const steps = [];
const members = [
  ...require('./language_uses').languageUses(methodsOf),
  ...require('./listed_uses').listedUses(Number(major), isChosen),
].filter(([member]) => isChosen(...member.split(' ')));
const isLast = ([member]) => member === 'process exit';
for (const [member, usesOf] of [
  ...members.filter((each) => !isLast(each)),
  ...members.filter(isLast),
]) {
  usesOf().forEach((use, at) => {
    const label = `${member} ${at}`;
    if (index === undefined ? !excepted.has(label) : Number(index) === at)
      steps.push({ label, use });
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
