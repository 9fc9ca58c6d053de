// Runs the binary and real runners on a copy of the samples, beside which Mocha is installed.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'prove-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
fs.cpSync(path.join(__dirname, 'samples'), folder, { recursive: true });
fs.symlinkSync(path.join(__dirname, '../hunt/node_modules'), path.join(folder, 'node_modules'));

// Nothing of the runner that runs our own tests may reach the one under test.
const env = { PATH: process.env.PATH, HOME: os.homedir(), NO_COLOR: '1' };

const run = (command, ...args) => spawnSync(command, args, { cwd: folder, env, encoding: 'utf8' });
const realNode = (profile) => `${process.env.TICKWISE_RUNTIMES}/${profile}/bin/node`;

function tickwise(exitCode, command, ...args) {
  const done = run(process.env.TICKWISE_BINARY, command, '--timeout', '300', ...args);
  if (exitCode !== undefined) assert.equal(done.status, exitCode, done.stdout + done.stderr);
  return done;
}

const json = (...args) => JSON.parse(tickwise(...args, '--json').stdout);

function write(name, text) {
  fs.writeFileSync(path.join(folder, name), text);
  return name;
}

const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');

module.exports = { json, read, realNode, run, tickwise, write };
