import type { Listener } from './callbacks.js';
import { messageOf } from './errors.js';
import { OperationSchema } from './generated/tickwise/v1/program_pb.js';
import type { IoKindJson, Operation, OperationJson } from './generated/tickwise/v1/program_pb.js';
import { ImmediateHandle, TimerHandle } from './handles.js';
import type { Controls, Immediate, Io, Timer } from './handles.js';
import { requireFunction, requireKnown } from './options.js';
import { real } from './real.js';
import { parse } from './requests.js';
import type { Job, LoopState, Queue, Running } from './state.js';
import { EXIT } from './turn.js';

/** A function, which may be async, or a name that was given to `register`. */
export type Callback = (() => unknown) | string;

type Taking<Values extends unknown[]> = (...values: Values) => unknown;
type AnyCallback = Taking<never[]> | string;

/** As in the message Io of program.proto. */
export interface IoOptions {
  kind?: 'pool' | 'read_file' | 'socket' | 'pending';
  latencyMs?: number;
  jobs?: number;
  completedByClient?: boolean;
}

/** Where calls go while no callback is running. */
export interface Outside {
  schedule(operations: Operation[]): void;
  /** For an operation on a handle that the loop may have forgotten, which is then no error. */
  update(operation: Operation): void;
  cancel(handle: string): void;
  /** Tells of I/O that a callback starts, which the server has not heard of yet. */
  expectCompletion(handle: string): void;
  complete(handle: string): void;
}

/**
 * The scheduling calls of a loop. Inside a callback they are gathered and go with its result.
 * Elsewhere they are sent in the background, in order.
 */
export class Scheduler {
  /** @internal */
  protected readonly state: LoopState;
  /** @internal Async code has been started from outside since the last advance. */
  protected awaitsOutside = false;

  readonly #outside: Outside;

  /** @internal */
  constructor(state: LoopState, outside: Outside) {
    this.state = state;
    this.#outside = outside;
  }

  /** Whether the running callback was begun before, by a client that did not finish it. */
  get isRepeat(): boolean {
    return this.state.running?.repeat ?? false;
  }

  /** Names a function, so that another client can take over callbacks scheduled by name. */
  register(name: string, callback: Listener): void {
    requireFunction(callback);
    this.state.callbacks.set(name, { run: callback, repeats: true });
  }

  setTimeout(callback: Callback, delayMs?: number): Timer;
  setTimeout<V extends unknown[]>(callback: Taking<V>, delayMs: number, ...values: V): Timer;
  setTimeout(callback: AnyCallback, delayMs = 0, ...values: unknown[]): Timer {
    return this.#startTimer('setTimeout', callback, delayMs, values);
  }

  setInterval(callback: Callback, delayMs?: number): Timer;
  setInterval<V extends unknown[]>(callback: Taking<V>, delayMs: number, ...values: V): Timer;
  setInterval(callback: AnyCallback, delayMs = 0, ...values: unknown[]): Timer {
    return this.#startTimer('setInterval', callback, delayMs, values);
  }

  setImmediate(callback: Callback): Immediate;
  setImmediate<V extends unknown[]>(callback: Taking<V>, ...values: V): Immediate;
  setImmediate(callback: AnyCallback, ...values: unknown[]): Immediate {
    const target = this.#bind(callback, { values, self: () => immediate });
    const immediate: Immediate = new ImmediateHandle(this.#controls(target.handle));
    this.schedule({ setImmediate: target });
    return immediate;
  }

  nextTick(callback: Callback): void;
  nextTick<V extends unknown[]>(callback: Taking<V>, ...values: V): void;
  nextTick(callback: AnyCallback, ...values: unknown[]): void {
    this.#queueJob('nextTick', this.#bind(callback, { values }).clientCallback);
  }

  queueMicrotask(callback: Callback): void {
    this.#queueJob('queueMicrotask', this.#bind(callback).clientCallback);
  }

  /** Runs `callback` in the close phase. */
  closeHandle(callback: Callback): void {
    this.schedule({ closeHandle: { clientCallback: this.#bind(callback).clientCallback } });
  }

  /** Simulates a request. */
  startIo(callback: Callback, options: IoOptions = {}): Io {
    return this.startIoAfter(undefined, callback, options);
  }

  onBeforeExit(callback: Callback): void {
    this.schedule({ onBeforeExit: this.#listener(callback) });
  }

  onExit(callback: Callback): void {
    this.schedule({ onExit: this.#listener(callback) });
  }

  /** The listener also gets the rejections that nothing handles. */
  onUncaughtException(callback: Listener | string): void {
    this.schedule({ onUncaughtException: this.#listener(callback) });
  }

  /** Prints a line in the loop's events. */
  log(line: string): void {
    this.schedule({ log: line });
  }

  /** Lets the loop's time pass without yielding. */
  busy(durationMs: number): void {
    this.schedule({ busyMs: durationMs });
  }

  /** Ends the loop, as process.exit does. Inside a callback it does not return. */
  exit(code = 0): void {
    this.schedule({ exit: code });
    if (this.state.running) throw EXIT;
  }

  /** Adds operations of program.proto, all or none. */
  schedule(...given: OperationJson[]): void {
    const { state } = this;
    const operations = given.map((operation) => parse(OperationSchema, operation));
    const onlyExits = operations.every(({ action }) => action.case === 'exit');
    if (!onlyExits && !state.checkOutsideWork('code that uses the loop')) return;
    for (const operation of operations) {
      const { action, repeat = 1 } = operation;
      if (action.case === 'busyMs') state.clock.addBusy(action.value * repeat);
      if (action.case === 'onUncaughtException') {
        const { target } = action.value;
        state.listener = target.case === 'clientCallback' ? target.value : '';
      }
      state.running?.add(operation);
    }
    if (!state.running) this.#outside.schedule(operations);
  }

  /** @internal The loop stands still when the callback is due, until `ready` has resolved. */
  protected startIoAfter(ready: Promise<void> | undefined, callback: Callback, options: IoOptions) {
    requireKnown(options, ['kind', 'latencyMs', 'jobs', 'completedByClient']);
    const target = this.#bind(callback, { ready });
    const kind = `IO_KIND_${(options.kind ?? 'pool').toUpperCase()}` as IoKindJson;
    this.schedule({ startIo: { ...options, ...target, kind } });
    if (options.completedByClient) {
      this.state.startedRealWork = false;
      if (this.state.running) this.#outside.expectCompletion(target.handle);
    }
    return { complete: () => this.#outside.complete(target.handle) };
  }

  #bind(
    callback: AnyCallback,
    call: {
      values?: unknown[];
      self?: () => unknown;
      repeats?: boolean;
      ready?: Promise<void>;
    } = {},
  ) {
    const { values = [], self, repeats = false, ready } = call;
    const { callbacks } = this.state;
    if (typeof callback === 'string') {
      if (values.length > 0) throw new TypeError('a callback given by name takes no arguments');
      return { clientCallback: callback, handle: callbacks.newName(callback) };
    }
    requireFunction(callback);
    const name = callbacks.newName(callback.name);
    const run = (...given: never[]) => Reflect.apply(callback, self?.(), [...values, ...given]);
    callbacks.set(name, { run, repeats, ready });
    return { clientCallback: name, handle: name };
  }

  #listener(callback: AnyCallback) {
    return { clientCallback: this.#bind(callback, { repeats: true }).clientCallback };
  }

  #queueJob(queue: Queue, name: string): void {
    const { state } = this;
    const operation = { [queue]: { clientCallback: name } };
    const job: Job = { queue, name, isQueued: state.running !== undefined, ranAhead: false };
    if (state.running) return state.running.addJob(job, parse(OperationSchema, operation));
    state.jobs.push(job);
    this.schedule(operation);
    real[queue](() => this.#runAmongPromiseJobs(job));
  }

  /** The promise jobs of async code outside do not wait for the loop, so neither may this job. */
  #runAmongPromiseJobs(job: Job): void {
    const { state } = this;
    if (!this.awaitsOutside || state.fault || !state.callbacks.get(job.name)) return;
    job.ranAhead = true;
    try {
      state.callbacks.take(job.name).run();
    } catch (error) {
      state.thrown = { error };
      this.schedule({ throw: messageOf(error) });
    }
  }

  #controls(handle: string): Controls {
    const { state } = this;
    return {
      cancel: () => {
        state.callbacks.delete(handle);
        if (state.running) this.schedule({ cancel: handle });
        else this.#outside.cancel(handle);
      },
      setRef: (refed) => {
        const operation = parse(OperationSchema, refed ? { ref: handle } : { unref: handle });
        if (state.running) state.running.add(operation);
        else this.#outside.update(operation);
      },
    };
  }

  #startTimer(
    action: 'setTimeout' | 'setInterval',
    callback: AnyCallback,
    delayMs: number,
    values: unknown[],
  ): Timer {
    const { state } = this;
    let firedIn: Running | undefined;
    const self = () => {
      firedIn = state.running;
      return timer;
    };
    const target = this.#bind(callback, { values, self, repeats: action === 'setInterval' });
    const { handle } = target;
    const entry = state.callbacks.get(handle);
    const controls = this.#controls(handle);
    const start = () => this.schedule({ [action]: { ...target, delayMs } });
    const timer: Timer = new TimerHandle(controls, () => {
      const isLive = state.callbacks.get(handle) || (firedIn && firedIn === state.running);
      if (entry) state.callbacks.set(handle, entry);
      if (isLive) return this.schedule({ refresh: handle });
      // The loop forgets old timers, so this one is made anew. One by name may not have fired yet.
      if (!entry) controls.cancel();
      start();
      if (!timer.hasRef()) controls.setRef(false);
    });
    start();
    return timer;
  }
}
