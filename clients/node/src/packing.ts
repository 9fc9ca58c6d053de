// Asks `tickwise pack` what a file needs, so that this library sends what the command line does.

import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

import { findBinary } from './binary.js';
import type { ProgramJson, ScriptJson } from './generated/tickwise/v1/program_pb.js';

export interface Packed {
  script?: ScriptJson;
  program?: ProgramJson;
}

const run = (...args: string[]) =>
  spawnSync(findBinary(), args, { encoding: 'utf8', maxBuffer: Infinity });

/** The script with its modules and packages, or the program. Nothing if no `tickwise` can tell. */
export function pack(path: string): Packed | undefined {
  const done = run('pack', resolve(path));
  if (done.status === 0) return JSON.parse(done.stdout) as Packed;
  // An older release has no such command.
  if (done.error || !run('--help').stdout.includes(' pack ')) return undefined;
  throw new TypeError(done.stderr.trim());
}
