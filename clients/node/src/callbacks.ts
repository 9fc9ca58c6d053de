import { randomUUID } from 'node:crypto';
import { types } from 'node:util';

import { TickwiseError } from './errors.js';

/** Only an uncaughtException listener gets an argument. */
export type Listener = (error: unknown) => unknown;

export function requireSynchronous(callback: unknown): void {
  if (typeof callback !== 'function' || types.isAsyncFunction(callback)) {
    throw new TypeError('a callback must be a function that is not async');
  }
}

/** The functions that a loop can ask for, by the names under which they were scheduled. */
export class Callbacks {
  readonly #functions = new Map<string, { listener: Listener; repeats: boolean }>();
  readonly #separator: string;
  #count = 0;

  /** @param created False for another client's loop, whose names must differ from ours. */
  constructor(created: boolean) {
    this.#separator = created ? '#' : `#${randomUUID().slice(0, 8)}-`;
  }

  newName(label: string): string {
    return `${label.replace(/^#+/, '').slice(0, 64) || 'callback'}${this.#separator}${++this.#count}`;
  }

  set(name: string, listener: Listener, repeats: boolean): void {
    requireSynchronous(listener);
    this.#functions.set(name, { listener, repeats });
  }

  delete(name: string): void {
    this.#functions.delete(name);
  }

  /** Forgets a function that runs once. A refresh sets it again. */
  take(name: string): Listener {
    const entry = this.#functions.get(name);
    if (!entry?.repeats) this.delete(name);
    if (entry) return entry.listener;
    // One of our own was cancelled while its invocation was on the way.
    if (new RegExp(`${this.#separator}\\d+$`).test(name)) return () => undefined;
    const message = `the callback "${name}" is due; register a function for it`;
    throw new TickwiseError(message, 'FAILED_PRECONDITION');
  }
}
