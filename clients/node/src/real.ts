// The process's own timers, as they were before a loop or a test runner could replace them.
import { AsyncLocalStorage } from 'node:async_hooks';
import timers from 'node:timers';
import { runInThisContext } from 'node:vm';

/** Jest gives a test a copy of `process`, on which no error is ever emitted. */
export const realProcess = runInThisContext('process') as NodeJS.Process;

export const real = {
  setTimeout: timers.setTimeout,
  clearTimeout: timers.clearTimeout,
  setImmediate: timers.setImmediate,
  nextTick: realProcess.nextTick,
  queueMicrotask: globalThis.queueMicrotask.bind(globalThis),
  now: performance.now.bind(performance),
};

/** Whose code is running: a loop's, the client's own, or else the caller's. */
export const context = new AsyncLocalStorage<object>();

const OFF_THE_LOOP = {};

/** Runs `work`, and all that it starts, on real time even while a loop has the globals. */
export function offTheLoop<T>(work: () => T): T {
  return context.run(OFF_THE_LOOP, work);
}

export function isOffTheLoop(): boolean {
  return context.getStore() === OFF_THE_LOOP;
}

export function realSleep(durationMs: number): Promise<void> {
  return new Promise((resolve) => real.setTimeout(resolve, durationMs));
}

/** Resolves once the ticks and promise jobs that are queued now have all run. */
export function realDrain(): Promise<void> {
  return new Promise((resolve) => real.setImmediate(resolve));
}
