import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Starts `tickwise serve` on a free loopback port for one test, and gives its address. */
export async function serve(t, ...flags) {
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  const server = spawn('tickwise', ['serve', '--listen', `127.0.0.1:${port}`, ...flags]);
  t.after(() => server.kill('SIGKILL'));
  for (;;) {
    assert.equal(server.exitCode, null);
    const probe = createConnection(port, '127.0.0.1');
    const [{ status }] = await Promise.allSettled([once(probe, 'connect')]);
    probe.destroy();
    if (status === 'fulfilled') return `127.0.0.1:${port}`;
    await sleep(10);
  }
}
