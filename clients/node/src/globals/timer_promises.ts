// `node:timers/promises`. Each promise settles after as many microtasks as Node's own does.
import type { TimerOptions } from 'node:timers';
import timerPromises from 'node:timers/promises';

import type { Immediate } from '../handles.js';
import { REAL, checkDelay } from './replace.js';
import type { Holder, Replacements } from './replace.js';

function abortError(signal?: AbortSignal): Error {
  const error = new Error('The operation was aborted', { cause: signal?.reason });
  return Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
}

/** Node's own function then rejects, without starting a timer. */
function isRefused(options: TimerOptions): boolean {
  if (typeof options !== 'object' || options === null) return true;
  const { signal, ref = true } = options;
  return typeof ref !== 'boolean' || (signal !== undefined && signal?.aborted !== false);
}

function delayError(delay: unknown): TypeError | undefined {
  if (delay === undefined || typeof delay === 'number') return undefined;
  const message = `The "delay" argument must be of type number. Received type ${typeof delay}`;
  return Object.assign(new TypeError(message), { code: 'ERR_INVALID_ARG_TYPE' });
}

function settledBy(start: (wake: () => void) => Immediate, value: unknown, options: TimerOptions) {
  const { signal, ref = true } = options;
  let onAbort!: () => void;
  const woken = new Promise((resolve, reject) => {
    const handle = start(function sleep() {
      resolve(value);
    });
    if (!ref) handle.unref();
    onAbort = () => {
      handle.cancel();
      reject(abortError(signal));
    };
  });
  if (!signal) return woken;
  signal.addEventListener('abort', onAbort);
  return woken
    .then()
    .finally(() => signal.removeEventListener('abort', onAbort))
    .then();
}

function setTimeout({ loop }: Holder, delay?: number, value?: unknown, options: TimerOptions = {}) {
  const error = delayError(delay);
  if (error) return Promise.reject(error);
  if (isRefused(options)) return REAL;
  return settledBy((wake) => loop.setTimeout(wake, checkDelay(delay ?? 1)), value, options);
}

function setImmediate({ loop }: Holder, value?: unknown, options: TimerOptions = {}) {
  return isRefused(options) ? REAL : settledBy((wake) => loop.setImmediate(wake), value, options);
}

async function* periods({ loop }: Holder, delay: number, value: unknown, options: TimerOptions) {
  const { signal, ref = true } = options;
  const error = delayError(delay) ?? (signal?.aborted ? abortError(signal) : undefined);
  if (error) throw error;
  let owed = 0;
  let wake: ((outcome?: Promise<void>) => void) | undefined;
  const timer = loop.setInterval(
    function interval() {
      owed++;
      wake?.();
      wake = undefined;
    },
    checkDelay(delay ?? 1),
  );
  if (!ref) timer.unref();
  const onAbort = () => {
    timer.cancel();
    wake?.(Promise.reject(abortError(signal)));
    wake = undefined;
  };
  signal?.addEventListener('abort', onAbort, { once: true });
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise<void>((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    timer.cancel();
    signal?.removeEventListener('abort', onAbort);
  }
}

function setInterval(holder: Holder, delay: number, value?: unknown, options: TimerOptions = {}) {
  return isRefused(options) ? REAL : periods(holder, delay, value, options);
}

export function divertTimerPromises(replacements: Replacements): void {
  const { scheduler } = timerPromises;
  replacements.divert(timerPromises, 'setTimeout', setTimeout);
  replacements.divert(timerPromises, 'setImmediate', setImmediate);
  replacements.divert(timerPromises, 'setInterval', setInterval);
  replacements.divert(scheduler, 'yield', (holder) => setImmediate(holder));
  replacements.divert(scheduler, 'wait', (holder, delay?: number, options?: TimerOptions) =>
    setTimeout(holder, delay, undefined, options),
  );
}
