import { randomUUID } from 'node:crypto';

import { misuse } from './errors.js';

/** An uncaughtException listener, with the arguments that Node gives one. */
export type Listener = (error: unknown, origin: NodeJS.UncaughtExceptionOrigin) => unknown;

export interface Entry {
  run: (...values: never[]) => unknown;
  repeats: boolean;
  /** Real work that must be over before the function runs. */
  ready?: Promise<unknown>;
}

/** The name that a function was scheduled under, without its number. */
export function labelOf(name: string): string {
  return name.replace(/#[\da-f-]+$/, '');
}

/** The functions that a loop can ask for, by the names under which they were scheduled. */
export class Callbacks {
  readonly #entries = new Map<string, Entry>();
  readonly #separator: string;
  #count = 0;

  /** @param created False for another client's loop, whose names must differ from ours. */
  constructor(created: boolean) {
    this.#separator = created ? '#' : `#${randomUUID().slice(0, 8)}-`;
  }

  newName(label: string): string {
    return `${label.replace(/^#+/, '').slice(0, 64) || 'callback'}${this.#separator}${++this.#count}`;
  }

  set(name: string, entry: Entry): void {
    this.#entries.set(name, entry);
  }

  get(name: string): Entry | undefined {
    return this.#entries.get(name);
  }

  delete(name: string): void {
    this.#entries.delete(name);
  }

  /** Forgets a function that runs once. A refresh sets it again. */
  take(name: string): Entry {
    const entry = this.#entries.get(name);
    if (!entry?.repeats) this.delete(name);
    if (entry) return entry;
    // One of our own was cancelled while its invocation was on the way.
    if (new RegExp(`${this.#separator}\\d+$`).test(name)) return { run() {}, repeats: false };
    throw misuse(`the callback "${name}" is due; register a function for it`);
  }
}
