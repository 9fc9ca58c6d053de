// Runs the binary in a scratch folder.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

const folder = mkdtempSync(join(tmpdir(), 'tickwise-web-'));
after(() => rmSync(folder, { recursive: true }));

export const inScratch = (name) => join(folder, name);
export const testdata = (name) => join(import.meta.dirname, 'testdata', name);

export function write(name, text) {
  writeFileSync(inScratch(name), text);
  return name;
}

export function tickwise(...args) {
  const options = { cwd: folder, encoding: 'utf8', timeout: 120_000 };
  return spawnSync(process.env.TICKWISE_BINARY, args, options);
}
