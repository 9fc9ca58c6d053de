import { create } from '@bufbuild/protobuf';

import { Callbacks, requireSynchronous } from './callbacks.js';
import type { Listener } from './callbacks.js';
import type { Connection } from './connection.js';
import { ignoreNotFound } from './errors.js';
import { CallbackKind } from './generated/tickwise/v1/event_pb.js';
import { CallbackResultSchema, LoopService } from './generated/tickwise/v1/loop_service_pb.js';
import type { CallbackResult, Invocation } from './generated/tickwise/v1/loop_service_pb.js';
import { OperationSchema } from './generated/tickwise/v1/program_pb.js';
import type { IoKindJson, OperationJson } from './generated/tickwise/v1/program_pb.js';
import { Outbox } from './outbox.js';
import { parse } from './requests.js';

/** A function, or a name that was given to `register`. */
export type Callback = (() => unknown) | string;

export interface Immediate {
  cancel(): void;
  /** Keeps the loop alive while this waits, as at first. */
  ref(): this;
  /** Lets the loop end while this waits. */
  unref(): this;
}

export interface Timer extends Immediate {
  /** Restarts the timer from now, even if it has fired. */
  refresh(): this;
}

export interface Io {
  /** Finishes I/O that was started with `completedByClient`. The next poll reports it. */
  complete(): void;
}

/** As in the message Io of program.proto. */
export interface IoOptions {
  kind?: 'pool' | 'read_file' | 'socket' | 'pending';
  latencyMs?: number;
  jobs?: number;
  completedByClient?: boolean;
}

/** Unwinds a callback that called `exit`. */
const EXIT = Symbol('the loop exits');

const messageOf = (error: unknown) =>
  String(error instanceof Error ? error.message : error).slice(0, 1000);

/**
 * The scheduling calls of a loop. Inside a callback they are gathered and go with its result.
 * Elsewhere they are sent in the background, in order.
 */
export class Scheduler {
  /** @internal */
  protected readonly connection: Connection;
  /** @internal */
  protected readonly outbox = new Outbox();
  /** @internal What a callback threw, until a listener takes it. */
  protected thrown?: { error: unknown };

  readonly id: string;
  readonly #callbacks: Callbacks;
  #running?: { result: CallbackResult; repeat: boolean };
  #lastResult?: CallbackResult;
  /** I/O that the server has not heard of yet, and whether it is already complete. */
  #unannouncedIo = new Map<string, boolean>();

  /** @internal */
  constructor(connection: Connection, id: string, created: boolean) {
    this.connection = connection;
    this.id = id;
    this.#callbacks = new Callbacks(created);
  }

  /** Whether the running callback was begun before, by a client that did not finish it. */
  get isRepeat(): boolean {
    return this.#running?.repeat ?? false;
  }

  /** Names a function, so that another client can take over callbacks scheduled by name. */
  register(name: string, callback: Listener): void {
    this.#callbacks.set(name, callback, true);
  }

  setTimeout(callback: Callback, delayMs = 0): Timer {
    return this.#startTimer('setTimeout', callback, delayMs);
  }

  setInterval(callback: Callback, delayMs = 0): Timer {
    return this.#startTimer('setInterval', callback, delayMs);
  }

  setImmediate(callback: Callback): Immediate {
    const target = this.#bind(callback);
    this.schedule({ setImmediate: target });
    return this.#immediate(target.handle);
  }

  nextTick(callback: Callback): void {
    this.schedule({ nextTick: this.#task(callback) });
  }

  queueMicrotask(callback: Callback): void {
    this.schedule({ queueMicrotask: this.#task(callback) });
  }

  /** Runs `callback` in the close phase. */
  closeHandle(callback: Callback): void {
    this.schedule({ closeHandle: this.#task(callback) });
  }

  /** Simulates a request. */
  startIo(callback: Callback, { kind = 'pool', ...options }: IoOptions = {}): Io {
    const target = this.#bind(callback);
    const kindName = `IO_KIND_${kind.toUpperCase()}` as IoKindJson;
    this.schedule({ startIo: { ...options, ...target, kind: kindName } });
    if (this.#running && options.completedByClient) this.#unannouncedIo.set(target.handle, false);
    return { complete: () => this.#complete(target.handle) };
  }

  /** Real I/O: keeps the loop alive, and calls `callback` in the poll after `promise` settles. */
  whenDone<T>(
    promise: PromiseLike<T>,
    callback: (error: unknown, value?: T) => unknown,
    { kind }: Pick<IoOptions, 'kind'> = {},
  ): void {
    requireSynchronous(callback);
    let outcome: [unknown, T?];
    const io = this.startIo(() => callback(...outcome), { kind, completedByClient: true });
    const settle = (...settled: typeof outcome) => {
      outcome = settled;
      io.complete();
    };
    promise.then((value) => settle(null, value), settle);
  }

  onBeforeExit(callback: Callback): void {
    this.schedule({ onBeforeExit: this.#task(callback, true) });
  }

  onExit(callback: Callback): void {
    this.schedule({ onExit: this.#task(callback, true) });
  }

  onUncaughtException(callback: Listener | string): void {
    this.schedule({ onUncaughtException: this.#task(callback, true) });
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
    if (this.#running) throw EXIT;
  }

  /** Adds operations of program.proto, all or none. */
  schedule(...given: OperationJson[]): void {
    const operations = given.map((operation) => parse(OperationSchema, operation));
    if (this.#running) {
      this.#running.result.operations.push(...operations);
      return;
    }
    const request = { loopId: this.id, operations };
    this.outbox.add(() => this.connection.call(LoopService.method.schedule, request));
  }

  /** @internal Sends the completions that overtook the result which started their I/O. */
  protected resultArrived(): void {
    const announced = [...this.#unannouncedIo];
    this.#unannouncedIo.clear();
    for (const [handle, isComplete] of announced) if (isComplete) this.#complete(handle);
  }

  /** @internal */
  protected invoke({ clientCallback, event, repeat, error: message }: Invocation): CallbackResult {
    const result = create(CallbackResultSchema, { sequence: event?.sequence });
    // It ran here, and only the answer was lost.
    if (this.#lastResult?.sequence === result.sequence) return this.#lastResult;
    const listener = this.#callbacks.take(clientCallback);
    this.#running = { result, repeat };
    try {
      const isUncaught = event?.kind === CallbackKind.UNCAUGHT_EXCEPTION;
      Reflect.apply(listener, undefined, isUncaught ? [this.#takeError(message)] : []);
    } catch (error) {
      if (error !== EXIT) {
        this.thrown = { error };
        result.error = messageOf(error);
      }
    }
    this.#running = undefined;
    return (this.#lastResult = result);
  }

  /** What a callback of ours threw, unless the loop reports something else. */
  #takeError(message: string): unknown {
    const { thrown } = this;
    this.thrown = undefined;
    return thrown && messageOf(thrown.error) === message ? thrown.error : new Error(message);
  }

  #bind(callback: Listener | string, repeats = false) {
    if (typeof callback === 'string') {
      return { clientCallback: callback, handle: this.#callbacks.newName(callback) };
    }
    requireSynchronous(callback);
    const name = this.#callbacks.newName(callback.name);
    this.#callbacks.set(name, callback, repeats);
    return { clientCallback: name, handle: name };
  }

  #task(callback: Listener | string, repeats = false) {
    return { clientCallback: this.#bind(callback, repeats).clientCallback };
  }

  #immediate(handle: string): Immediate {
    const schedule = this.schedule.bind(this);
    return {
      cancel: () => this.#cancel(handle),
      ref() {
        schedule({ ref: handle });
        return this;
      },
      unref() {
        schedule({ unref: handle });
        return this;
      },
    };
  }

  #startTimer(action: 'setTimeout' | 'setInterval', callback: Callback, delayMs: number): Timer {
    const repeats = action === 'setInterval';
    const target = this.#bind(callback, repeats);
    this.schedule({ [action]: { ...target, delayMs } });
    const timer = Object.assign(this.#immediate(target.handle), {
      refresh: () => {
        if (typeof callback !== 'string') this.#callbacks.set(target.handle, callback, repeats);
        this.schedule({ refresh: target.handle });
        return timer;
      },
    }) as Timer;
    return timer;
  }

  #cancel(handle: string): void {
    this.#callbacks.delete(handle);
    if (this.#running) return this.schedule({ cancel: handle });
    // Unlike Schedule, this acts before the timers that are due. A forgotten timer has run.
    const request = { loopId: this.id, handle };
    this.outbox.add(() =>
      this.connection.call(LoopService.method.cancel, request).catch(ignoreNotFound),
    );
  }

  #complete(handle: string): void {
    if (this.#unannouncedIo.has(handle)) {
      this.#unannouncedIo.set(handle, true);
      return;
    }
    const request = { loopId: this.id, handle };
    this.outbox.add(() => this.connection.call(LoopService.method.completeIo, request));
  }
}
