// judge.js TICKWISE PLATFORM RUNTIME FIRST_SEED COUNT [REPORT]
//
// Makes a script from each seed with PLATFORM_scripts.js, runs it on the real RUNTIME, and has
// `check` judge what it printed. Fails if a verdict is `impossible`. REPORT gets conform's JSON.
'use strict';

const { spawnSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');

const [tickwise, platform, runtime, firstSeed, count, report] = process.argv.slice(2);
if (count === undefined)
  throw new Error('usage: judge.js TICKWISE PLATFORM RUNTIME FIRST_SEED COUNT [REPORT]');

/** @param {number} seed */
function randomFrom(seed) {
  let calls = 0;
  return () => createHash('sha256').update(`${seed} ${calls++}`).digest().readUInt32BE() / 2 ** 32;
}

const generate = require(`./${platform}_scripts`);
// No script prints this, and in a partial list every other output goes to `check`.
const expect = [
  { profiles: platform === 'page' ? 'browser' : undefined, partial: true, orders: [['\u2205']] },
];
const cases = Array.from({ length: Number(count) }, (_, index) => {
  const seed = Number(firstSeed) + index;
  const rule = 'What a real runtime printed is not impossible.';
  return { name: `seed-${seed}`, rule, ...generate(randomFrom(seed)), expect };
});

// A Node may be named by its profile.
const command = /^node\d+$/.test(runtime)
  ? `${process.env.TICKWISE_RUNTIMES}/${runtime}/bin/node`
  : runtime;
const scratch = fs.mkdtempSync(`${os.tmpdir()}/generated-`);
const table = `${scratch}/${platform}.yaml`;
fs.writeFileSync(table, JSON.stringify({ cases }));
const { stdout } = spawnSync(
  tickwise,
  ['conform', table, '--runtime', command, '--runs=1', '--timeout=120', '--json'],
  { maxBuffer: 2 ** 30, stdio: ['ignore', 'pipe', 'inherit'] },
);
fs.rmSync(scratch, { recursive: true });
if (report) fs.writeFileSync(report, stdout);

const totals = { possible: 0, unknown: 0, wrong: 0 };
for (const { name, status, message, details, script } of JSON.parse(stdout.toString()).cases) {
  if (status === 'pass') totals.possible++;
  else if (status === 'skip') totals.unknown++;
  else console.log(`${++totals.wrong}. ${name}: ${message}\n${details}\n${script}`);
}
console.log(`${totals.possible} possible, ${totals.unknown} unknown, ${totals.wrong} wrong`);
// A judge that can only say `unknown` proves nothing.
process.exitCode = totals.wrong === 0 && totals.possible > totals.unknown ? 0 : 1;
