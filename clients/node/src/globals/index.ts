// Puts Node's timers and clocks on a loop, for code that knows nothing of Tickwise.
import { syncBuiltinESMExports } from 'node:module';

import type { AwaitingScheduler } from '../awaiting.js';
import { misuse } from '../errors.js';
import { divertClocks } from './clocks.js';
import { Replacements, setHolder } from './replace.js';
import { divertTimerPromises } from './timer_promises.js';
import { divertTimers } from './timers.js';

export interface GlobalsOptions {
  /** Puts `setTimeout` and its kin, and the clocks, on the loop until it ends or is deleted. */
  globals?: boolean;
  /** With `globals`: what `Date` shows at the loop's start. The present by default. */
  startDate?: Date | number;
}

export interface Globals {
  /** Without a loop, the stand-ins call the real functions. */
  give(loop: AwaitingScheduler | undefined): void;
  release(): void;
}

let isTaken = false;
let isPermanent = false;

function installStandIns(): Replacements {
  const replacements = new Replacements();
  divertTimers(replacements);
  divertTimerPromises(replacements);
  divertClocks(replacements);
  syncBuiltinESMExports();
  return replacements;
}

/** For modules that keep a timer function as they load, before any loop exists. */
export function keepStandIns(): void {
  if (!isPermanent) installStandIns();
  isPermanent = true;
}

/** Undefined unless the options ask for the globals. */
export function takeGlobals({ globals = false, startDate }: GlobalsOptions): Globals | undefined {
  if (typeof globals !== 'boolean') throw new TypeError('globals must be true or false');
  if (!globals && startDate !== undefined) throw new TypeError('startDate needs globals: true');
  if (!globals) return undefined;
  if (isTaken) throw misuse('another loop has the globals; let it end or delete it first');
  const start = {
    dateMs: Math.floor(Number(startDate ?? Date.now())),
    performanceMs: Math.ceil(performance.now()),
    hrtimeNs: process.hrtime.bigint(),
  };
  if (!Number.isFinite(start.dateMs)) throw new TypeError('startDate must be a Date or a number');
  const replacements = isPermanent ? undefined : installStandIns();
  isTaken = true;
  let isReleased = false;
  return {
    give(loop) {
      if (!isReleased) setHolder(loop && { ...start, loop, timersById: new Map() });
    },
    release() {
      if (isReleased) return;
      isReleased = true;
      isTaken = false;
      setHolder(undefined);
      replacements?.undo();
      syncBuiltinESMExports();
    },
  };
}
