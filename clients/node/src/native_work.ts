// Watches what code hands to the real process: promise jobs, ticks, timers, I/O and errors.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { promiseHooks } from 'node:v8';

import { isOffTheLoop, realProcess } from './real.js';

// The kinds of async resource that finish in real time.
const REAL_WORK =
  /^(Timeout|Immediate|FSREQ|GETADDRINFO|QUERYWRAP|(TCP|PIPE)CONNECT|PROCESSWRAP|HTTPCLIENT|WORKER)/;

export interface Watcher {
  /** Called before a promise can queue a job. */
  onPromise(): void;
  onSettled(promise: Promise<unknown>): void;
  onPromiseJob(): void;
  /** Called before the real `process.nextTick` or `queueMicrotask` queues one. */
  onTick(): void;
  onRealWork(): void;
}

/** Gives the function that stops watching. */
export function watchNativeWork(watcher: Partial<Watcher>): () => void {
  const resources = createHook({
    init(_id, type, _trigger, resource: { callback?: { name: string } }) {
      if (type === 'PROMISE') watcher.onPromise?.();
      else if (REAL_WORK.test(type) && !isOffTheLoop()) watcher.onRealWork?.();
      else if (type === 'Microtask') watcher.onTick?.();
      // Every console.log queues this tick, which runs none of the caller's code.
      else if (type === 'TickObject' && resource.callback?.name !== 'afterWriteTick') {
        watcher.onTick?.();
      }
    },
  }).enable();
  const stopPromiseHooks = promiseHooks.createHook({
    before: () => watcher.onPromiseJob?.(),
    settled(promise) {
      watcher.onPromise?.();
      watcher.onSettled?.(promise);
    },
  });
  return () => {
    resources.disable();
    stopPromiseHooks();
  };
}

export type ErrorSource = 'tick' | 'microtask' | 'rejection';

/**
 * Takes the errors that would reach the process, until the function that it gives is called.
 * A listener would not do, since the test runner's listeners would hear of them too.
 */
export function takeNativeErrors(take: (error: unknown, source: ErrorSource) => void): () => void {
  const own = Object.getOwnPropertyDescriptor(realProcess, 'emit');
  realProcess.emit = new Proxy(realProcess.emit, {
    apply(emit, self, values: unknown[]) {
      const [event, error] = values;
      if (event === 'unhandledRejection') take(error, 'rejection');
      else if (event !== 'uncaughtException') return Reflect.apply(emit, self, values);
      else take(error, 'callback' in executionAsyncResource() ? 'tick' : 'microtask');
      return true;
    },
  });
  return () => {
    if (own) Object.defineProperty(realProcess, 'emit', own);
    else Reflect.deleteProperty(realProcess, 'emit');
  };
}
