// Finds the `tickwise` command, for a private server and for packing.

import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The one that a release's package carries, since it matches this library. Else that on PATH. */
export function findBinary(): string {
  const carried = join(__dirname, '../native/bin/tickwise');
  return existsSync(carried) ? carried : 'tickwise';
}
