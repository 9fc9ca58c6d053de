// A member may be on the page's list only if a case that runs on real Chromium names it.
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
const named = new Set(scripts.join('').match(/\w+/g));

for (const [owner, rules] of Object.entries(members)) {
  test(`Chromium has each listed member of ${owner}, and a case names it`, () => {
    for (const name of Object.keys(rules)) {
      assert(recording.includes(`\n${owner} ${name} `), `${name} is not recorded`);
      assert(named.has(name.match(/(\w+)]?$/)[1]), `no case names ${name}`);
    }
  });
}
