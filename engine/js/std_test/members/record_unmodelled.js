#!/usr/bin/env node
// record_unmodelled.js NODE...
//
// Records which modules these real Nodes have, and the type of each member of the modules and
// global objects that lib/unmodelled.js stands in for (lib/node/recorded_unmodelled.txt). With no
// argument it prints that of the Node that runs it, as JSON, so it keeps to ES2017.
'use strict';

const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { attempt, keysOf } = require('./describe');

const MODELLED =
  `assert assert/strict async_hooks buffer console events fs fs/promises module os path
  path/posix perf_hooks process timers timers/promises url util util/types worker_threads`.split(
    /\s+/,
  );
const NEED_PREFIX = ['sea', 'sqlite', 'test', 'test/reporters'];
/** Their members are never reached: loading them ends the run. */
const ACTS_WHEN_LOADED = /^(_|(domain|punycode|repl|sqlite|sys|wasi)$)/;
const GLOBALS = ['Atomics', 'Intl', 'WebAssembly', 'crypto', 'navigator'];

function describeThisNode() {
  const listed = require('module').builtinModules.filter(
    (name) => !/^(node:|internal|v8\/|node-)/.test(name),
  );
  const modules = new Map();
  for (const name of [...listed, ...NEED_PREFIX]) {
    if (/^(domain|repl)$/.test(name)) modules.set(name, {});
    else
      modules.set(
        name,
        attempt(() => require(NEED_PREFIX.includes(name) ? `node:${name}` : name)),
      );
  }
  const described = {};
  const describeMembers = (owner, object) => {
    for (const key of keysOf(object).filter((each) => typeof each === 'string')) {
      const value = attempt(() => object[key]);
      const same = [...modules.keys()].find(
        (name) => name[0] !== '_' && modules.get(name) === value,
      );
      let type = value === null ? 'null' : typeof value;
      if (value === object) type = 'self';
      else if (same && value) type = `=${same}`;
      described[`${owner} ${key}`] = type;
    }
  };
  for (const [name, exports] of modules) {
    if (exports === undefined || MODELLED.includes(name)) continue;
    described[`modules ${name}`] = typeof exports;
    // `constants` has hundreds of numbers, and reading any of them is a use.
    if (!ACTS_WHEN_LOADED.test(name) && name !== 'constants') describeMembers(name, exports);
  }
  for (const name of GLOBALS) if (global[name]) describeMembers(name, global[name]);
  return described;
}

/** Lines as in recorded_members.txt, where "?" marks what only some releases of a version have. */
function record(binaries) {
  const options = { encoding: 'utf8', env: {} };
  const nodes = binaries.map((binary) => {
    const version = execFileSync(binary, ['--version'], options).trim();
    const members = JSON.parse(execFileSync(binary, ['--no-warnings', __filename], options));
    return { version, major: parseInt(version.slice(1)), members };
  });
  nodes.sort((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }));
  const majors = [...new Set(nodes.map((node) => node.major))];
  const lines = [];
  for (const key of Object.keys(Object.assign({}, ...nodes.map((node) => node.members)))) {
    const shapes = majors.map((major) => {
      const types = nodes.filter((node) => node.major === major).map((node) => node.members[key]);
      const known = types.filter(Boolean);
      return known.length === 0 ? '' : (known.length < types.length ? '?' : '') + known.pop();
    });
    for (let first = 0, last = 0; first < majors.length; first = ++last) {
      while (shapes[last + 1] === shapes[first]) last++;
      const end = last + 1 < majors.length ? majors[last] : '-';
      if (shapes[first]) lines.push(`${key} ${majors[first]} ${end} ${shapes[first]}`);
    }
  }
  const versions = nodes.map((node) => node.version).join(' ');
  fs.writeFileSync(
    path.join(__dirname, '../../lib/node/recorded_unmodelled.txt'),
    `# Written by engine/js/std_test/members/record_unmodelled.js on ${versions}\n${lines.sort().join('\n')}\n`,
  );
}

if (process.argv.length > 2) record(process.argv.slice(2));
else process.stdout.write(JSON.stringify(describeThisNode()), () => process.exit(0));
