import { AwaitingScheduler } from './awaiting.js';
import { toDescription, toHistory, toPending } from './descriptions.js';
import type { History, LoopDescription, PendingCallback } from './descriptions.js';
import { ignoreNotFound, misuse } from './errors.js';
import { EndReason } from './generated/tickwise/v1/event_pb.js';
import { GoalSchema, LoopService, StopReason } from './generated/tickwise/v1/loop_service_pb.js';
import type { Goal, Stop } from './generated/tickwise/v1/loop_service_pb.js';
import type { HostedLoop } from './hosted.js';
import { requireKnown, requireObject } from './options.js';
import { realDrain } from './real.js';
import { parse } from './requests.js';
import { UnfinishedError, isProcessEnd, toAdvance } from './results.js';
import type { Advance, Event } from './results.js';
import type { Outside } from './scheduler.js';
import type { LoopState } from './state.js';

const { method } = LoopService;

/** With neither `durationMs` nor `callbacks`, the loop runs until it is idle. */
export interface AdvanceOptions {
  durationMs?: number;
  callbacks?: number;
  /** Stops an endless loop. 100,000 by default. */
  maxCallbacks?: number;
}

function refuseOutside(): never {
  throw misuse("a scenario's loop takes calls only from the scenario and its callbacks");
}

/** A loop in a search is on no server. Clearing up after its end is harmless. */
const NOWHERE: Outside = {
  schedule: refuseOutside,
  update() {},
  cancel() {},
  expectCompletion() {},
  complete: refuseOutside,
};

/**
 * A hosted loop. Callbacks run during `run`, `advance` or `resume`. An error that no
 * `onUncaughtException` listener takes ends the loop and rejects that call, and so does the
 * refusal of a scheduling call.
 */
export class Loop extends AwaitingScheduler {
  /** Empty in `exploreLoop`. */
  readonly id: string;
  /** @internal Called when the loop has ended or is deleted. */
  onEnd?: () => void;

  readonly #hosted?: HostedLoop;
  #joinScenario?: () => Promise<Advance>;

  /** @internal */
  constructor(state: LoopState, hosted?: HostedLoop) {
    super(state, hosted ?? NOWHERE);
    this.#hosted = hosted;
    this.id = hosted?.id ?? '';
  }

  /** Runs the loop to its end, as Node runs a process. In a scenario, waits for that end. */
  async run(options: Pick<AdvanceOptions, 'maxCallbacks'> = {}): Promise<Advance> {
    requireKnown(options, ['maxCallbacks']);
    return this.#joinScenario?.() ?? this.#advance({ ...options, finish: true });
  }

  /** Runs for some virtual time, some callbacks, or else until idle. The loop stays open. */
  async advance(options: number | AdvanceOptions = {}): Promise<Advance> {
    if (typeof options === 'number') return this.#advance({ durationMs: options });
    requireObject(options);
    return this.#advance(options);
  }

  /** Goes on with a `run` or an `advance` that was cut off, here or in another client. */
  async resume(): Promise<Advance> {
    return this.#advance();
  }

  /** Waits until the server has all that was scheduled. */
  async flush(): Promise<void> {
    await this.#hosted?.flush();
  }

  async describe(): Promise<LoopDescription> {
    const { connection } = await this.#flushed();
    return toDescription(await connection.call(method.getLoop, { loopId: this.id }));
  }

  /** The first 1,000 callbacks that have yet to run, with those that have a due time last. */
  async pending(): Promise<PendingCallback[]> {
    const { connection } = await this.#flushed();
    const request = { loopId: this.id, includePending: true };
    return (await connection.call(method.getLoop, request)).pending.map(toPending);
  }

  /** What has run so far, as a program and a witness. */
  async export(): Promise<History> {
    const { connection } = await this.#flushed();
    return toHistory(await connection.call(method.exportLoop, { loopId: this.id }));
  }

  /** Yields the loop's events, past and future, until it ends. */
  async *watch(afterSequence = 0): AsyncGenerator<Event> {
    yield* this.#requireHosted().watch(afterSequence);
  }

  async delete(): Promise<void> {
    if (!this.#hosted) return;
    this.end();
    await Promise.allSettled([this.flush()]);
    const request = { loopId: this.id };
    await this.#hosted.connection.call(method.deleteLoop, request).catch(ignoreNotFound);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.delete();
  }

  /** @internal From now on the scenario's runner moves the loop, and `run` calls `join`. */
  becomeScenario(join: () => Promise<Advance>): void {
    this.isScenario = true;
    this.#joinScenario = join;
  }

  /** @internal */
  end(): void {
    this.state.end();
    this.onEnd?.();
    this.onEnd = undefined;
  }

  /** @internal */
  async runTo(goal?: Goal): Promise<Advance> {
    const { state } = this;
    const hosted = this.#requireHosted();
    // The promise jobs of the caller's code belong to what it scheduled.
    await realDrain();
    await hosted.flush();
    state.throwFault();
    this.awaitsOutside = false;
    state.advances++;
    const { stop, events } = await hosted.advance(goal).finally(() => state.advances--);
    state.clock.set(Math.floor(stop.loop?.timeMs ?? 0));
    const result = stop.loop?.result;
    const isSpent = result ? result.reason === EndReason.FINISHED : !stop.loop?.pendingCallbacks;
    if (isSpent) state.checkUnfinishedTasks();
    if (result) this.end();
    state.throwFault();
    return this.#outcome(stop, events, goal);
  }

  #advance(fields?: object): Promise<Advance> {
    if (this.isScenario) {
      throw misuse('a scenario cannot advance its loop; await loop.sleep(ms) or loop.run()');
    }
    if (this.state.running) throw misuse('a loop cannot be advanced from one of its own callbacks');
    return this.runTo(fields && parse(GoalSchema, fields));
  }

  #requireHosted(): HostedLoop {
    if (this.#hosted) return this.#hosted;
    throw misuse('a loop in a search is on no server; replay its witness to look at it');
  }

  async #flushed(): Promise<HostedLoop> {
    await this.flush();
    return this.#requireHosted();
  }

  #outcome(stop: Stop, seen: Event[], goal?: Goal): Advance {
    const advance = toAdvance(stop, seen);
    const result = stop.loop?.result;
    const metBudget = [StopReason.CALLBACK_BUDGET, StopReason.TIME_LIMIT].includes(stop.reason);
    if (result) {
      const { thrown } = this.state;
      if (result.reason === EndReason.FATAL_ERROR && thrown) throw thrown.error;
      if (!isProcessEnd(result)) throw new UnfinishedError(result.message, advance);
    } else if (metBudget || goal?.until.case === 'finish') {
      throw new UnfinishedError(stop.message, advance);
    }
    return advance;
  }
}
