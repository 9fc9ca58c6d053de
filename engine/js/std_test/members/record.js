#!/usr/bin/env node
// record.js [--only=OWNER,...] [--no-uses] NODE...
//
// Records what these real Nodes have (lib/node/recorded_members.txt) and, without `--no-uses`, what
// probe.js prints on them (results.txt). Give one or more releases for every profile. `--only` keeps
// the lines of all other owners. With KEEP=FOLDER, the full outputs go there too.
'use strict';

const { execFile, execFileSync } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { promisify } = require('util');

/** Four characters of FNV-1a, as members_test.cc computes them. */
function digest(text) {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text, 'latin1')) hash = Math.imul(hash ^ byte, 0x01000193) >>> 0;
  return ((hash >>> 16) ^ (hash & 0xffff)).toString(16).padStart(4, '0');
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'members-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

async function run(node, script, ...args) {
  const options = { env: { TZ: 'UTC' }, encoding: 'latin1', maxBuffer: 2 ** 28 };
  const folder = path.join(scratch, node.version + script);
  const words = [
    '--no-warnings',
    path.join(__dirname, script),
    ...args,
    folder,
    ...(only ? [only] : []),
  ];
  return (await promisify(execFile)(node.binary, words, options)).stdout;
}

const only = process.argv.find((word) => word.startsWith('--only='))?.slice('--only='.length);
const nodes = process.argv
  .slice(2)
  .filter((word) => !word.startsWith('--'))
  .map((binary) => {
    const version = execFileSync(binary, ['--version'], { encoding: 'utf8' }).trim();
    return { binary, version, major: parseInt(version.slice(1)) };
  });
if (nodes.length === 0) throw new Error('usage: record.js NODE...');
nodes.sort((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }));
const majors = [...new Set(nodes.map((node) => node.major))];

/** Writes sorted lines `KEY FIRST LAST VALUE`, from `valuesOf(key, major)`. */
function write(file, keys, valuesOf) {
  const isKept = (line) => /^[^#]/.test(line) && !only.split(',').includes(line.split(' ')[0]);
  const lines = only
    ? fs.readFileSync(path.join(__dirname, file), 'latin1').split('\n').filter(isKept)
    : [];
  for (const key of keys) {
    const values = majors.map((major) => valuesOf(key, major));
    majors.forEach((first, start) => {
      for (const value of values[start].filter((each) => !values[start - 1]?.includes(each))) {
        let end = start;
        while (values[end + 1]?.includes(value)) end++;
        lines.push(`${key} ${first} ${end + 1 < majors.length ? majors[end] : '-'} ${value}`);
      }
    });
  }
  const heading = `# Written by engine/js/std_test/members/record.js on ${nodes.map((node) => node.version).join(' ')}`;
  fs.writeFileSync(
    path.join(__dirname, file),
    `${[heading, ...new Set(lines.sort())].join('\n')}\n`,
    'latin1',
  );
}

const keysOf = (field) => new Set(nodes.flatMap((node) => Object.keys(node[field])));
const ofMajor = (field, key, major) =>
  nodes.filter((node) => node.major === major).map((node) => node[field][key]);

async function describe(node) {
  node.members = JSON.parse(await run(node, 'describe_node.js'));
}

async function probe(node) {
  node.results = {};
  const output = await run(node, 'probe.js', node.major);
  if (process.env.KEEP)
    fs.writeFileSync(path.join(process.env.KEEP, node.version), output, 'latin1');
  for (const part of output.split('\n@ ').slice(1)) {
    const member = part.split(' ', 2).join(' ');
    const printed = part.slice(part.indexOf('\n') + 1);
    node.results[member] = (node.results[member] ?? '') + digest(printed);
  }
}

async function recordMembers() {
  await Promise.all(nodes.map(describe));
  write('../../lib/node/recorded_members.txt', keysOf('members'), (key, major) => {
    const shapes = ofMajor('members', key, major);
    const known = shapes.filter(Boolean);
    if (known.length === 0) return [];
    const [type, length, name = ''] = known.at(-1).split(' ');
    const varies = type === 'function' && new Set(known).size > 1;
    const shape = varies ? `${type} ${length} ${name} varies` : known.at(-1);
    return [(known.length < shapes.length ? '?' : '') + shape];
  });
}

async function main() {
  await recordMembers();
  if (process.argv.includes('--no-uses')) return;
  await Promise.all(nodes.map(probe));
  write('results.txt', keysOf('results'), (key, major) => [
    ...new Set(ofMajor('results', key, major).filter(Boolean)),
  ]);
}

main();
