// record_page.js TICKWISE CHROMIUM
//
// Records what a real Chromium has, in lib/browser/recorded_members.txt.
'use strict';

const { spawnSync } = require('child_process');
const fs = require('fs');
const os = require('os');

const [tickwise, chromium] = process.argv.slice(2);
if (chromium === undefined) throw new Error('usage: record_page.js TICKWISE CHROMIUM');

const library = `${__dirname}/../../lib/browser`;
const read = (path) => fs.readFileSync(path, 'utf8');
// A block keeps the script's own names off the window.
const script = `'use strict'; {
  const INERT_TAGS = ${JSON.stringify(require(`${library}/inert_tags`))};
  ${read(`${__dirname}/describe.js`)} { ${read(`${__dirname}/page_owners.js`)} } }`;
const expect = [{ profiles: 'browser', orders: [[]] }];

const scratch = fs.mkdtempSync(`${os.tmpdir()}/members-`);
const table = `${scratch}/members.yaml`;
fs.writeFileSync(
  table,
  JSON.stringify({ cases: [{ name: 'all', rule: 'None.', script, expect }] }),
);
const { stdout } = spawnSync(
  tickwise,
  ['conform', table, '--runtime', chromium, '--runs=1', '--timeout=300', '--json'],
  { maxBuffer: 2 ** 28, stdio: ['ignore', 'pipe', 'inherit'] },
);
fs.rmSync(scratch, { recursive: true });

const [{ observed, testee }] = JSON.parse(stdout).cases;
const lines = Object.entries(JSON.parse(observed[0].lines[0])).map(
  ([key, shape]) => `${key} 0 - ${shape}`,
);
const heading = `# Written by engine/js/std_test/members/record_page.js on ${testee}`;
fs.writeFileSync(`${library}/recorded_members.txt`, `${[heading, ...lines.sort()].join('\n')}\n`);
