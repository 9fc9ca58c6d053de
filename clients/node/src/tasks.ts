import { types } from 'node:util';
import { promiseHooks } from 'node:v8';

/**
 * The async functions of a loop that have yet to finish. It follows them through V8's hooks, since
 * `then` would hide a rejection that nothing handles.
 */
export class Tasks {
  readonly #unfinished = new Map<Promise<unknown>, string>();
  readonly #settled = new WeakSet<Promise<unknown>>();
  readonly #onFinished: (label: string) => void;
  #stopHook?: () => void;

  constructor(onFinished: (label: string) => void) {
    this.#onFinished = onFinished;
  }

  /** The label of the oldest. */
  get firstUnfinished(): string | undefined {
    return this.#unfinished.values().next().value;
  }

  /** Must be told of what settles while a function runs, which may be its own promise. */
  noteSettled(promise: Promise<unknown>): void {
    this.#settled.add(promise);
  }

  /** @param returned What a function of the loop's returned. */
  follow(returned: unknown, label: string): void {
    if (!types.isPromise(returned) || this.#settled.has(returned)) return;
    this.#unfinished.set(returned, label);
    this.#stopHook ??= promiseHooks.onSettled((promise) => this.#finish(promise)) as () => void;
  }

  clear(): void {
    this.#unfinished.clear();
    this.#stopHook?.();
    this.#stopHook = undefined;
  }

  #finish(promise: Promise<unknown>): void {
    const label = this.#unfinished.get(promise);
    if (label === undefined) return;
    this.#unfinished.delete(promise);
    if (this.#unfinished.size === 0) this.clear();
    this.#onFinished(label);
  }
}
