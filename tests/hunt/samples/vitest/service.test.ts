import { spawn } from 'node:child_process';
import { pbkdf2 } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { retry } from './backoff';

function failsOnce(): () => string {
  let calls = 0;
  return () => {
    if (++calls === 1) throw new Error('busy');
    return 'ok';
  };
}

// One pause of 50 ms, against a bound of 75.
test('retry is prompt', async () => {
  const start = performance.now();
  await retry(failsOnce(), { attempts: 2, pauseMs: 50 });
  expect(performance.now() - start).toBeLessThan(75);
});

test('retry is prompt, fixed', async () => {
  expect(await retry(failsOnce(), { attempts: 2, pauseMs: 50 })).toBe('ok');
});

// The timer keeps the loop's clock, and the session keeps Date.
test('session expires', async () => {
  const expiry: number = Date.now() + 30;
  // Delay "session expires": date, 1 ms
  await sleep(30);
  expect(Date.now() >= expiry).toBe(true);
});

test('session expires, fixed', async () => {
  const expiry: number = Date.now() + 30;
  await sleep(32);
  expect(Date.now() >= expiry).toBe(true);
});

// The pool has 35 ms.
test('password is hashed', async () => {
  let hash: Buffer | undefined;
  // Delay "password is hashed": pool, 35 ms
  pbkdf2('secret', 'salt', 10, 16, 'sha256', (_, key) => (hash = key));
  await sleep(35);
  expect(hash?.length).toBe(16);
});

test('password is hashed, fixed', async () => {
  const hash = await new Promise<Buffer>((resolve) => {
    pbkdf2('secret', 'salt', 10, 16, 'sha256', (_, key) => resolve(key));
  });
  expect(hash.length).toBe(16);
});

const SERVE = `net.createServer((peer) => peer.end('hello')).listen(process.argv[1], console.log)`;

function socketPath(): string {
  const folder = fs.mkdtempSync(`${tmpdir()}/sample-`);
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return `${folder}/socket`;
}

// The server has all of the 120 ms to start.
test('server answers', async () => {
  const path = socketPath();
  // Delay "server answers": launch, 120 ms
  const server = spawn(process.execPath, ['-e', SERVE, path], { stdio: 'ignore' });
  onTestFinished(() => void server.kill());
  await sleep(120);
  expect(String(await net.connect(path).toArray())).toBe('hello');
});

test('server answers, fixed', async () => {
  const path = socketPath();
  const server = spawn(process.execPath, ['-e', SERVE, path]);
  onTestFinished(() => void server.kill());
  await once(server.stdout, 'data');
  expect(String(await net.connect(path).toArray())).toBe('hello');
});
