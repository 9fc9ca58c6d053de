// Stand-ins for Node's functions. Each asks at every call whether a loop has the globals, so one
// that a module has kept works for the next loop too, and is the real function in between.
import type { AwaitingScheduler } from '../awaiting.js';
import { isOffTheLoop, offTheLoop, real } from '../real.js';

/** The loop that has the globals, and what each clock showed at its start. */
export interface Holder {
  loop: AwaitingScheduler;
  dateMs: number;
  performanceMs: number;
  hrtimeNs: bigint;
  /** The timers that have been turned into numbers. */
  timersById: Map<string, { cancel(): void }>;
}

let holder: Holder | undefined;

export function setHolder(next: Holder | undefined): void {
  holder = next;
}

export function currentHolder(): Holder | undefined {
  return holder && !isOffTheLoop() ? holder : undefined;
}

/** Lets Node warn of a delay that it does not take, in its own words and as often as it would. */
export function checkDelay(delayMs: number): number {
  if (!(delayMs >= 0 && delayMs < 2 ** 31)) {
    offTheLoop(() => real.clearTimeout(real.setTimeout(() => undefined, delayMs)));
  }
  return delayMs;
}

/** Replaces properties, and can put them all back. */
export class Replacements {
  readonly #undo: (() => void)[] = [];

  set(owner: object, key: string, value: unknown): void {
    const own = Object.getOwnPropertyDescriptor(owner, key);
    const enumerable = own?.enumerable ?? false;
    Object.defineProperty(owner, key, { value, enumerable, writable: true, configurable: true });
    this.#undo.push(() =>
      own ? Object.defineProperty(owner, key, own) : Reflect.deleteProperty(owner, key),
    );
  }

  /** @param onLoop Gives `REAL` for arguments that the real function should get. */
  divert(
    owner: object,
    key: string,
    onLoop: (holder: Holder, ...values: never[]) => unknown,
  ): void {
    const original: unknown = Reflect.get(owner, key);
    if (typeof original !== 'function') return;
    const standIn = new Proxy(original, {
      apply(target, self, values: never[]) {
        const current = currentHolder();
        const result = current ? onLoop(current, ...values) : REAL;
        return result === REAL ? Reflect.apply(target, self, values) : result;
      },
    });
    this.set(owner, key, standIn);
  }

  undo(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }
}

export const REAL = Symbol('call the real function');
