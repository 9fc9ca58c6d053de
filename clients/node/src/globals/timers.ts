// setTimeout and its kin, as globals and in `node:timers`, and AbortSignal.timeout.
import timers from 'node:timers';

import { ImmediateHandle, TimerHandle } from '../handles.js';
import type { Timer } from '../handles.js';
import { REAL, checkDelay } from './replace.js';
import type { Holder, Replacements } from './replace.js';

// Beyond the numbers of real timers.
const FIRST_ID = 2 ** 40;

/** Node throws its own error for a callback that is not a function. */
function starter(name: 'setTimeout' | 'setInterval') {
  return (
    { loop, timersById }: Holder,
    callback: unknown,
    delay: unknown,
    ...values: unknown[]
  ) => {
    if (typeof callback !== 'function') return REAL;
    const run = callback as (...given: unknown[]) => unknown;
    const timer: Timer = loop[name](run, checkDelay(Number(delay ?? 1)), ...values);
    let id: number | undefined;
    const toNumber = () => {
      id ??= FIRST_ID + timersById.size;
      timersById.set(String(id), timer);
      return id;
    };
    return Object.defineProperty(timer, Symbol.toPrimitive, { value: toNumber });
  };
}

function clearTimer({ timersById }: Holder, timer: unknown) {
  if (timer instanceof TimerHandle) return timer.cancel();
  const found = typeof timer === 'object' ? undefined : timersById.get(String(timer));
  return found ? found.cancel() : REAL;
}

function setImmediate({ loop }: Holder, callback: unknown, ...values: unknown[]) {
  if (typeof callback !== 'function') return REAL;
  return loop.setImmediate(callback as (...given: unknown[]) => unknown, ...values);
}

function clearImmediate(_: Holder, immediate: unknown) {
  const isOurs = immediate instanceof ImmediateHandle && !(immediate instanceof TimerHandle);
  return isOurs ? immediate.cancel() : REAL;
}

function timeoutSignal({ loop }: Holder, delay: number) {
  if (!Number.isInteger(delay) || delay < 0 || delay >= 2 ** 32) return REAL;
  const controller = new AbortController();
  function abortSignal() {
    controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  }
  loop.setTimeout(abortSignal, delay).unref();
  return controller.signal;
}

export function divertTimers(replacements: Replacements): void {
  for (const owner of [globalThis, timers]) {
    replacements.divert(owner, 'setTimeout', starter('setTimeout'));
    replacements.divert(owner, 'setInterval', starter('setInterval'));
    replacements.divert(owner, 'setImmediate', setImmediate);
    replacements.divert(owner, 'clearTimeout', clearTimer);
    replacements.divert(owner, 'clearInterval', clearTimer);
    replacements.divert(owner, 'clearImmediate', clearImmediate);
  }
  replacements.divert(AbortSignal, 'timeout', timeoutSignal);
}
