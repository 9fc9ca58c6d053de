import { Callbacks } from './callbacks.js';
import { Clock } from './clock.js';
import { misuse } from './errors.js';
import type { TickwiseError } from './errors.js';
import type { CallbackResult } from './generated/tickwise/v1/loop_service_pb.js';
import type { Operation } from './generated/tickwise/v1/program_pb.js';
import { context } from './real.js';
import { Tasks } from './tasks.js';

export type Queue = 'nextTick' | 'queueMicrotask';

/** A tick or a microtask that waits on the server. */
export interface Job {
  queue: Queue;
  name: string;
  /** False for one from outside, until the loop has carried out that call. */
  isQueued: boolean;
  /** It has run here, among promise jobs, so its invocation has nothing left to do. */
  ranAhead: boolean;
}

/** What scheduling calls need of the callback that is running. */
export interface Running {
  readonly repeat: boolean;
  add(operation: Operation): void;
  addJob(job: Job, operation: Operation): void;
}

export function awaitedSomethingReal(who: string): TickwiseError {
  return misuse(
    `${who} waits for something real, such as I/O or a real timer, which has no place in virtual ` +
      'time; await it through loop.whenDone(promise)',
  );
}

/** What the client knows of one loop. */
export class LoopState {
  readonly callbacks: Callbacks;
  readonly clock = new Clock();
  readonly tasks = new Tasks((label) => this.checkOutsideWork(`"${label}"`));
  jobs: Job[] = [];
  profile = '';
  running?: Running;
  /** How many advances are under way. */
  advances = 0;
  hasEnded = false;
  /** What a callback threw, until a listener takes it. */
  thrown?: { error: unknown };
  /** The name of the uncaughtException listener; empty if it is no function of the client's. */
  listener?: string;
  /** What that listener did when it had to run before its invocation. */
  readonly listenerResults: CallbackResult[] = [];
  /** Must be invoked before any other callback, or promise jobs have run too early. */
  endOfDrain?: { job: Job; after: string };
  /** The loop's code has started real work, and has not handed it to `whenDone`. */
  startedRealWork = false;
  /** How many async functions have been spawned from outside in the present drain. */
  outsideStarts = 0;
  /** Why the loop's order can no longer be trusted. Every advance rejects with it. */
  fault?: TickwiseError;

  /** @param realWorkLimitMs How long a virtual loop waits for what `whenDone` was given. */
  constructor(
    created: boolean,
    readonly realWorkLimitMs: number,
  ) {
    this.callbacks = new Callbacks(created);
  }

  /** Before Node 11 a whole batch of timers or immediates runs before the drain. */
  get drainsLate(): boolean {
    return /^node(8|10)\b/.test(this.profile);
  }

  /** Notes a fault, and gives false, if real time decided when the running code would run. */
  checkOutsideWork(who: string): boolean {
    if (this.running || this.clock.isWall) return true;
    const wasWoken = this.startedRealWork && !this.outsideStarts && context.getStore() === this;
    if (this.advances === 0 && !wasWoken) return true;
    this.fault ??= awaitedSomethingReal(who);
    return false;
  }

  throwFault(): void {
    if (this.fault) throw this.fault;
  }

  /** Nothing on the loop can wake an async function any more. */
  checkUnfinishedTasks(): void {
    const label = this.tasks.firstUnfinished;
    if (label === undefined || !this.startedRealWork || this.clock.isWall) return;
    this.fault ??= awaitedSomethingReal(`"${label}"`);
  }

  end(): void {
    this.hasEnded = true;
    this.tasks.clear();
  }
}
