// A member may be on the page's list only if a case that runs on real Chromium uses it in each way
// that its rule allows: a call, a construction, a write, or else a reading.
'use strict';

const assert = require('node:assert');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
const { compileFunction } = require('node:vm');

function load(name) {
  if (name === 'binding') return { classId() {} };
  const module = {};
  const source = readFileSync(`engine/js/lib/${name}.js`, 'utf8');
  compileFunction(source, ['require', 'module'])(load, module);
  return module.exports;
}

const { members } = load('browser/verified');
const recording = readFileSync('engine/js/lib/browser/recorded_members.txt', 'utf8');
const scripts = ['browser', 'browser-members'].flatMap((topic) =>
  readFileSync(`conformance/tables/${topic}.yaml`, 'utf8').match(/^ {4}script: \|\n( {6}.*\n)+/gm),
);
const code = scripts.join('').replace(/^ *\/\/.*/gm, '');

/** What the code of a use looks like, for each clause of `rule`. */
function usesOf(owner, name, rule) {
  const key = name[0] === '[' ? name.replace(/[[.\]]/g, '\\$&') : `\\b${name}\\b`;
  // A global needs no dot, and any other member does.
  const member = owner === 'globalThis' || name[0] === '[' ? key : `\\.${key}`;
  return rule.split('; ').map((clause) => {
    if (clause.startsWith('new (')) return `(new|extends) ${key}`;
    if (clause.startsWith('(')) return `${member}\\(`;
    return clause.startsWith('write: ') || clause === 'replace' ? `${member} = ` : member;
  });
}

for (const [owner, rules] of Object.entries(members)) {
  test(`Chromium has each listed member of ${owner}, and a case uses it`, () => {
    const unused = [];
    for (const [name, rule] of Object.entries(rules)) {
      assert(recording.includes(`\n${owner} ${name} `), `${name} is not recorded`);
      unused.push(...usesOf(owner, name, rule).filter((use) => !new RegExp(use).test(code)));
    }
    assert.deepStrictEqual(unused, []);
  });
}
