// Runs one callback together with the promise jobs that it causes.
//
// V8 runs those jobs as soon as the callback returns, and cannot wait for the server. So once a
// callback touches a promise, the loop's own ticks and microtasks join the real queues, where Node
// itself puts them all in order. The server gets what they did as a chain of callbacks.
import { create } from '@bufbuild/protobuf';

import { labelOf } from './callbacks.js';
import { messageOf, misuse } from './errors.js';
import { CallbackKind } from './generated/tickwise/v1/event_pb.js';
import { CallbackResultSchema } from './generated/tickwise/v1/loop_service_pb.js';
import type { CallbackResult } from './generated/tickwise/v1/loop_service_pb.js';
import { CallbackSchema, OperationSchema } from './generated/tickwise/v1/program_pb.js';
import type { Operation } from './generated/tickwise/v1/program_pb.js';
import { takeNativeErrors, watchNativeWork } from './native_work.js';
import type { ErrorSource, Watcher } from './native_work.js';
import { context, real } from './real.js';
import type { Job, LoopState, Queue, Running } from './state.js';

/** Unwinds a callback that called `exit`. */
export const EXIT = Symbol('the loop exits');

// Later jobs share the last link, so that a result stays small.
const MAX_LINKS = 1000;
const MAX_JOBS = 1_000_000;
const PROMISE_JOBS = 'promise jobs';

/** What one callback did, or a stretch of real jobs. */
interface Link {
  label: string;
  queue: Queue;
  operations: Operation[];
  error?: string;
}

function newLink(label: string, queue: Queue = 'queueMicrotask'): Link {
  return { label, queue, operations: [] };
}

export function throwOperation(message: string): Operation {
  return create(OperationSchema, { action: { case: 'throw', value: message } });
}

function queueOperation(queue: Queue, target: 'callback' | 'clientCallback', value: string) {
  return create(OperationSchema, {
    action: { case: queue, value: { target: { case: target, value } } },
  });
}

export class Turn implements Running, Watcher {
  readonly #state: LoopState;
  readonly #kind: CallbackKind;
  readonly #links: Link[];
  /** The jobs that this callback queued, which need not reach the server if they run ahead. */
  readonly #ownJobs = new Map<Job, Operation>();
  /** Undefined while a real job runs. */
  #current?: Link;
  #runsAhead = false;
  #jobsRun = 0;
  #hasThrown = false;
  /** The loop has exited or met a fatal error, so whatever V8 still runs does not count. */
  #isOver = false;
  #drainWasCut = false;
  #isQueueing = false;

  constructor(
    state: LoopState,
    kind: CallbackKind,
    label: string,
    readonly repeat = false,
  ) {
    this.#state = state;
    this.#kind = kind;
    this.#links = [newLink(label)];
  }

  /** Node runs a whole drain, and nothing else, between two immediates. */
  run(callback: () => unknown): Promise<CallbackResult> {
    return new Promise((resolve) => {
      let stops: (() => void)[] = [];
      const begin = () => {
        this.#state.running = this;
        stops = [watchNativeWork(this), takeNativeErrors((...taken) => this.#takeError(...taken))];
        context.run(this.#state, () => this.#call(this.#links[0], callback));
      };
      const end = () => {
        if (this.#drainWasCut) {
          this.#drainWasCut = false;
          real.setImmediate(end);
          return;
        }
        for (const stop of stops) stop();
        this.#state.running = undefined;
        resolve(this.#result());
      };
      const isMicrotask = this.#kind === CallbackKind.MICROTASK;
      real.setImmediate(isMicrotask ? () => real.queueMicrotask(begin) : begin);
      real.setImmediate(end);
    });
  }

  add(operation: Operation): void {
    if (this.#isOver) return;
    (this.#current ?? this.#nextLink(PROMISE_JOBS)).operations.push(operation);
    if (operation.action.case === 'exit') this.#isOver = true;
  }

  addJob(job: Job, operation: Operation): void {
    if (this.#runsAhead && this.#canRunAhead(job)) return this.#queueReally(job);
    this.#state.jobs.push(job);
    this.#ownJobs.set(job, operation);
    this.add(operation);
  }

  onPromise(): void {
    if (this.#runsAhead) return;
    this.#runsAhead = true;
    const { jobs } = this.#state;
    const joining = new Set(jobs.filter((job) => this.#canRunAhead(job)));
    const withdrawn = new Set([...joining].map((job) => this.#ownJobs.get(job)));
    this.#state.jobs = jobs.filter((job) => !(joining.has(job) && this.#ownJobs.has(job)));
    for (const link of this.#links) {
      link.operations = link.operations.filter((operation) => !withdrawn.has(operation));
    }
    for (const job of joining) this.#queueReally(job);
  }

  onSettled(promise: Promise<unknown>): void {
    this.#state.tasks.noteSettled(promise);
  }

  onPromiseJob(): void {
    this.#jobsRun++;
  }

  onTick(): void {
    // Loggers queue ticks too, and must not keep a loop from showing an old Node's order.
    if (this.#isQueueing || this.#state.drainsLate) return;
    this.#jobsRun++;
    this.onPromise();
  }

  onRealWork(): void {
    this.#state.startedRealWork = true;
  }

  #canRunAhead({ queue, name, isQueued, ranAhead }: Job): boolean {
    // A process that is exiting runs no more ticks.
    if (queue === 'nextTick' && this.#kind === CallbackKind.EXIT) return false;
    return isQueued && !ranAhead && this.#state.callbacks.get(name) !== undefined;
  }

  #queueReally(job: Job): void {
    const runAhead = () => {
      if (this.#isOver) return;
      if (++this.#jobsRun > MAX_JOBS) {
        this.#state.fault ??= misuse(`the ticks and microtasks of "${this.#label}" never end`);
        return;
      }
      job.ranAhead = true;
      const { run } = this.#state.callbacks.take(job.name);
      this.#call(this.#nextLink(labelOf(job.name), job.queue), run);
    };
    this.#isQueueing = true;
    if (job.queue === 'nextTick') real.nextTick(runAhead);
    else real.queueMicrotask(runAhead);
    this.#isQueueing = false;
  }

  get #label(): string {
    return this.#links[0].label;
  }

  #nextLink(label: string, queue?: Queue): Link {
    const last = this.#links[this.#links.length - 1];
    const goesOn = label === PROMISE_JOBS && last.label === label && !queue;
    if (last.error === undefined && (goesOn || this.#links.length >= MAX_LINKS)) return last;
    const link = newLink(label, queue);
    this.#links.push(link);
    return link;
  }

  #call(link: Link, callback: () => unknown): void {
    this.#current = link;
    try {
      this.#state.tasks.follow(callback(), link.label);
    } catch (error) {
      this.#fail(link, error, 'uncaughtException');
    }
    this.#current = undefined;
  }

  #takeError(error: unknown, source: ErrorSource): void {
    this.#drainWasCut ||= source === 'tick';
    if (this.#isOver) return;
    const link = this.#nextLink(PROMISE_JOBS, source === 'tick' ? 'nextTick' : undefined);
    this.#fail(link, error, source === 'rejection' ? 'unhandledRejection' : 'uncaughtException');
  }

  #fail(link: Link, error: unknown, origin: NodeJS.UncaughtExceptionOrigin): void {
    if (error === EXIT || this.#isOver) return;
    const state = this.#state;
    link.error = messageOf(error);
    state.thrown = { error };
    this.#hasThrown = true;
    const isListener = this.#kind === CallbackKind.UNCAUGHT_EXCEPTION && link === this.#links[0];
    if (state.listener === undefined || isListener) {
      this.#isOver = true;
      return;
    }
    // Node calls the listener before any of the jobs that V8 is about to run.
    const listener = this.#runsAhead && state.callbacks.get(state.listener);
    if (!listener) return;
    const { operations } = (this.#current = newLink('listener'));
    state.thrown = undefined;
    try {
      Reflect.apply(listener.run, undefined, [error, origin]);
    } catch (second) {
      if (second !== EXIT) {
        state.thrown = { error: second };
        operations.push(throwOperation(messageOf(second)));
      }
      this.#isOver = true;
    }
    this.#current = undefined;
    state.listenerResults.push(create(CallbackResultSchema, { operations }));
  }

  /** Where Node may put the drain off, a last microtask shows whether it would have. */
  #markEndOfDrain(): void {
    const state = this.#state;
    const mayBeLate =
      state.drainsLate || this.#hasThrown || this.#kind === CallbackKind.UNCAUGHT_EXCEPTION;
    if (this.#isOver || !mayBeLate || (this.#jobsRun === 0 && this.#links.length === 1)) return;
    const name = state.callbacks.newName('end of drain');
    const job: Job = { queue: 'queueMicrotask', name, isQueued: true, ranAhead: true };
    state.jobs.push(job);
    state.endOfDrain = { job, after: this.#label };
    this.#links.at(-1)?.operations.push(queueOperation(job.queue, 'clientCallback', name));
  }

  #result(): CallbackResult {
    this.#markEndOfDrain();
    const [first, ...rest] = this.#links;
    const callbacks = rest.map((link, index) => {
      const label = this.#state.callbacks.newName(link.label);
      this.#links[index].operations.push(queueOperation(link.queue, 'callback', label));
      return { label, link };
    });
    return create(CallbackResultSchema, {
      operations: first.operations,
      error: first.error,
      readClock: this.#state.clock.wasRead,
      callbacks: callbacks.map(({ label, link: { operations, error } }) => {
        if (error !== undefined) operations.push(throwOperation(error));
        return create(CallbackSchema, { label, operations });
      }),
    });
  }
}
