import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

const self = new URL(import.meta.url);
const other = new URL('job.cjs', self);

// Nothing orders the two, so the least delay swaps them.
test('reads end in order', async () => {
  const order = [];
  // Delay "reads end in order": pool, 1 ms
  const first = fs.promises.stat(self).then(() => order.push('stat'));
  const second = fs.promises.readFile(other).then(() => order.push('read'));
  await Promise.all([first, second]);
  assert.deepEqual(order, ['stat', 'read']);
});

test('reads end in order, fixed', async () => {
  const first = fs.promises.stat(self).then(() => 'stat');
  const second = fs.promises.readFile(other).then(() => 'read');
  assert.deepEqual(await Promise.all([first, second]), ['stat', 'read']);
});

function pidFile(t) {
  const folder = fs.mkdtempSync(`${tmpdir()}/sample-`);
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return `${folder}/pid`;
}

const WRITE_PID = 'fs.writeFileSync(process.argv[1], String(process.pid))';

// The child has all of the 150 ms to start.
test('child writes its pid', async (t) => {
  const file = pidFile(t);
  // Delay "child writes its pid": launch, 150 ms
  const child = spawn(process.execPath, ['-e', WRITE_PID, file], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  await sleep(150);
  const written = fs.existsSync(file);
  await exited;
  assert.ok(written);
});

test('child writes its pid, fixed', async (t) => {
  const file = pidFile(t);
  await once(spawn(process.execPath, ['-e', WRITE_PID, file], { stdio: 'ignore' }), 'exit');
  assert.ok(fs.existsSync(file));
});

// 'exit' does not wait for the pipe, so the least delay loses the output.
test('output is complete', async () => {
  // Delay "output is complete": ready, 1 ms
  const child = spawn(process.execPath, ['-p', '6 * 7']);
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  await once(child, 'exit');
  assert.equal(output, '42\n');
});

test('output is complete, fixed', async () => {
  const child = spawn(process.execPath, ['-p', '6 * 7']);
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  await once(child, 'close');
  assert.equal(output, '42\n');
});
