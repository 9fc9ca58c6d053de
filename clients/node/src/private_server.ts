import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createConnection } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { findBinary } from './binary.js';
import { TickwiseError } from './errors.js';
import { realSleep } from './real.js';

/** A `tickwise serve` that belongs to one client. It also ends with this process. */
export interface PrivateServer {
  address: string;
  stop(): Promise<void>;
}

async function isListening(path: string): Promise<boolean> {
  const probe = createConnection(path);
  try {
    await once(probe, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    probe.destroy();
  }
}

/** Listens in a folder that only this user can enter. */
export async function startPrivateServer(timeoutMs: number): Promise<PrivateServer> {
  const folder = mkdtempSync(join(tmpdir(), 'tickwise-'));
  const socket = join(folder, 'socket');
  const address = `unix:${socket}`;
  const log = openSync(join(folder, 'log'), 'w');
  const args = ['serve', '--private', '--listen', address, '--until-stdin-closes'];
  // Detached, since Ctrl-C is for the caller to handle.
  const child = spawn(findBinary(), args, { stdio: ['pipe', log, log], detached: true });
  closeSync(log);

  let failure: string | undefined;
  const ended = once(child, 'exit').then(
    () => (failure = 'tickwise serve did not start'),
    () => (failure = 'tickwise is not on PATH; install it, or give an address'),
  );
  // It has no other client to drain for, and its workers end with it.
  const kill = () => {
    child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
  };
  const stop = async () => {
    process.off('exit', kill);
    child.ref();
    kill();
    await ended;
  };
  process.on('exit', kill);

  const deadline = Date.now() + timeoutMs;
  while (!(await isListening(socket))) {
    if (failure || Date.now() > deadline) {
      const printed = readFileSync(join(folder, 'log'), 'utf8').trim();
      await stop();
      throw new TickwiseError([failure, printed].filter(Boolean).join(': '), 'UNAVAILABLE');
    }
    await realSleep(5);
  }
  child.unref();
  return { address, stop };
}
