// Runs the binary and real Nodes for the tests of this folder.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const { TICKWISE_BINARY, TICKWISE_RUNTIMES } = process.env;

const nodeOf = (profile) => path.join(TICKWISE_RUNTIMES, profile, 'bin/node');

function run(command, args, cwd) {
  const env = { PATH: process.env.PATH, ASAN_OPTIONS: process.env.ASAN_OPTIONS };
  return spawnSync(command, args, { cwd, env, encoding: 'utf8', maxBuffer: Infinity });
}

/** No test depends on how fast the machine is. */
const tickwise = ([command, ...args], cwd) =>
  run(TICKWISE_BINARY, [command, ...(command === 'pack' ? [] : ['--timeout=600']), ...args], cwd);

/** Writes a tree for the length of a test. An object is JSON, and "-> TARGET" a symbolic link. */
function project(t, files) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'packages-')));
  t.after(() => fs.rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content !== 'string') fs.writeFileSync(file, JSON.stringify(content));
    else if (content.startsWith('-> ')) fs.symlinkSync(content.slice('-> '.length), file);
    else fs.writeFileSync(file, content);
  }
  return root;
}

module.exports = { nodeOf, project, run, tickwise };
