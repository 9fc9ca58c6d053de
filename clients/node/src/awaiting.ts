import { misuse } from './errors.js';
import { watchNativeWork } from './native_work.js';
import { requireFunction, requireKnown } from './options.js';
import { context, offTheLoop, real } from './real.js';
import { Scheduler } from './scheduler.js';
import type { IoOptions } from './scheduler.js';

/** A promise, or an async function that is called at once. */
export type Work<T> = PromiseLike<T> | (() => T | PromiseLike<T>);

export type WhenDoneOptions = Pick<IoOptions, 'kind' | 'latencyMs'>;

type Settled<T> = (error: unknown, value?: T) => unknown;

/** What `timeout` rejects with. */
export class TimeoutError extends Error {
  override name = 'TimeoutError';
}

function named<F extends () => unknown>(name: string, callback: F): F {
  return Object.defineProperty(callback, 'name', { value: name });
}

/** The calls of a loop for async code. Each continuation is a microtask of what woke it. */
export class AwaitingScheduler extends Scheduler {
  /** @internal A scenario must repeat itself, so real time may never decide when its I/O ends. */
  protected isScenario = false;

  /** The loop's time in milliseconds, from its start. Within a callback only `busy` moves it. */
  now(): number {
    const { state } = this;
    if (this.isScenario && !state.running) {
      throw misuse('a scenario can read the clock only while its loop runs');
    }
    if (state.clock.isSpinning()) this.busy(1);
    return state.clock.read();
  }

  /** As `setTimeout` of `timers/promises`. */
  sleep(delayMs?: number): Promise<void>;
  sleep<T>(delayMs: number, value: T): Promise<T>;
  sleep(delayMs = 0, value?: unknown): Promise<unknown> {
    return this.#promise((resolve) => {
      this.setTimeout(
        named('sleep', () => resolve(value)),
        delayMs,
      );
    });
  }

  /** Simulates a request, and resolves when it is done. */
  io(options: Omit<IoOptions, 'completedByClient'> = {}): Promise<void> {
    requireKnown(options, ['kind', 'latencyMs', 'jobs']);
    return this.#promise((resolve) =>
      this.startIo(
        named('io', () => resolve()),
        options,
      ),
    );
  }

  /**
   * Calls an async function now, and gives its promise. The loop tells if it awaits something real,
   * and takes a rejection that nothing handles as an uncaught exception.
   */
  spawn<T, V extends unknown[]>(work: (...values: V) => T, ...values: V): Promise<Awaited<T>>;
  spawn<T>(work: PromiseLike<T>): Promise<T>;
  spawn(work: Work<unknown>, ...values: unknown[]): Promise<unknown> {
    this.#requireOpen();
    const { state } = this;
    if (typeof work !== 'function' && typeof work?.then !== 'function') {
      requireFunction(work, 'what spawn is given');
    }
    const start = () => {
      const label = typeof work === 'function' ? work.name : '';
      const promise = Promise.resolve(
        typeof work === 'function' ? Reflect.apply(work, undefined, values) : work,
      );
      if (typeof work === 'function') state.tasks.follow(promise, label || 'an async function');
      return promise;
    };
    return state.running ? start() : this.#watchedOutside(start);
  }

  /** As `Promise.race`. The losers go on. */
  race<T extends Work<unknown>[]>(
    contenders: [...T],
  ): Promise<T[number] extends infer W ? (W extends Work<infer R> ? R : never) : never>;
  race(contenders: Work<unknown>[]): Promise<unknown> {
    return Promise.race([...contenders].map((work) => this.#start(work)));
  }

  /** Settles as `work` does, or rejects with a TimeoutError after `delayMs`. The work goes on. */
  timeout<T>(work: Work<T>, delayMs: number): Promise<T> {
    if (typeof delayMs !== 'number') throw new TypeError('timeout takes the work, then a delay');
    const started = this.#start(work);
    return this.#promise((resolve, reject) => {
      const error = new TimeoutError(`not done in ${delayMs} ms`);
      const timer = this.setTimeout(
        named('timeout', () => reject(error)),
        delayMs,
      );
      started.then(resolve, reject);
      started.then(timer.cancel, timer.cancel);
    });
  }

  /**
   * Real I/O. A function is called at once, and gets real timers even with `globals`.
   *
   * On a virtual loop it takes `latencyMs`, 0 by default, and the loop waits for it.
   */
  whenDone<T>(work: Work<T>, options?: WhenDoneOptions): Promise<T>;
  /** Without `latencyMs`, the loop goes on, and calls back in the poll after `work` settles. */
  whenDone<T>(work: Work<T>, callback: Settled<T>, options?: WhenDoneOptions): void;
  whenDone<T>(work: Work<T>, second?: Settled<T> | WhenDoneOptions, third: WhenDoneOptions = {}) {
    if (typeof second === 'function') {
      requireKnown(third, ['kind', 'latencyMs']);
      const report = (failed: boolean, value: unknown) =>
        failed ? second(value) : second(null, value as T);
      const waits = this.isScenario || third.latencyMs !== undefined;
      return this.#startRealIo(work, report, third, waits);
    }
    const options = second ?? {};
    requireKnown(options, ['kind', 'latencyMs']);
    return this.#promise<T>((resolve, reject) => {
      const report = (failed: boolean, value: unknown) => (failed ? reject : resolve)(value as T);
      this.#startRealIo(work, report, options, true);
    });
  }

  #startRealIo(
    work: Work<unknown>,
    report: (failed: boolean, value: unknown) => unknown,
    { kind, latencyMs }: WhenDoneOptions,
    waits: boolean,
  ): void {
    let outcome: Parameters<typeof report>;
    const ready = offTheLoop(() =>
      Promise.resolve(typeof work === 'function' ? work() : work).then(
        (value) => void (outcome = [false, value]),
        (error: unknown) => void (outcome = [true, error]),
      ),
    );
    const callback = named('whenDone', () => report(...outcome));
    this.state.startedRealWork = false;
    if (waits && !this.state.clock.isWall) this.startIoAfter(ready, callback, { kind, latencyMs });
    else void ready.then(this.startIo(callback, { kind, completedByClient: true }).complete);
  }

  #start<T>(work: Work<T>): Promise<T> {
    return typeof work === 'function' ? (this.spawn(work) as Promise<T>) : this.spawn(work);
  }

  #requireOpen(): void {
    const { state } = this;
    if (state.hasEnded && !state.fault)
      throw misuse('the loop has ended, so nothing can wait on it');
    if (!state.running) this.awaitsOutside = true;
  }

  /** Unlike `new Promise`, lets a mistake in the arguments be thrown at the call. */
  #promise<T>(start: (resolve: (value: T) => void, reject: (error: unknown) => void) => unknown) {
    this.#requireOpen();
    let settlers!: Parameters<typeof start>;
    const promise = new Promise<T>((...given) => (settlers = given));
    start(...settlers);
    return promise;
  }

  #watchedOutside<T>(start: () => T): T {
    const { state } = this;
    // Until the present drain is over, nothing real can have woken the function.
    state.outsideStarts++;
    real.setImmediate(() => state.outsideStarts--);
    const stop = watchNativeWork({
      onSettled: (promise) => state.tasks.noteSettled(promise),
      onRealWork: () => (state.startedRealWork = true),
    });
    try {
      return context.run(state, start);
    } finally {
      stop();
    }
  }
}
