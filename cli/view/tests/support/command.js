// Runs the binary in a scratch folder.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after } from 'node:test';

const folder = mkdtempSync(join(tmpdir(), 'tickwise-web-'));
after(() => rmSync(folder, { recursive: true }));

export const inScratch = (name) => join(folder, name);
export const testdata = (name) => join(import.meta.dirname, '../testdata', name);

export function write(name, text) {
  mkdirSync(dirname(inScratch(name)), { recursive: true });
  writeFileSync(inScratch(name), text);
  return name;
}

export const RACE = `setTimeout(function timer() { console.log('timeout'); }, 0);
setImmediate(function check() { console.log('immediate'); });
process.nextTick(function tick() { console.log('tick'); });
Promise.resolve().then(function job() { console.log('promise'); });
console.log('main');
`;

export function tickwise(...args) {
  const options = { cwd: folder, encoding: 'utf8', timeout: 120_000 };
  return spawnSync(process.env.TICKWISE_BINARY, args, options);
}

/** Runs a command line as it was copied from a page. */
export function shell(command) {
  const script = `tickwise() { "$TICKWISE_BINARY" "$@"; }; ${command}`;
  return spawnSync('sh', ['-c', script], { cwd: folder, encoding: 'utf8', timeout: 120_000 });
}
