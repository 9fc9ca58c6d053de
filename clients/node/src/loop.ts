import { TickwiseError, ignoreNotFound } from './errors.js';
import { EndReason } from './generated/tickwise/v1/event_pb.js';
import {
  Clock,
  GoalSchema,
  LoopService,
  StopReason,
} from './generated/tickwise/v1/loop_service_pb.js';
import type { Attached, Goal, Stop } from './generated/tickwise/v1/loop_service_pb.js';
import { parse } from './requests.js';
import { UnfinishedError, isProcessEnd, toAdvance, toEvent } from './results.js';
import type { Advance, Event } from './results.js';
import { Scheduler } from './scheduler.js';

export interface LoopOptions {
  profile?: string;
  /** A wall-clock loop starts at once and runs by itself. */
  clock?: 'virtual' | 'wall';
}

/** With neither `durationMs` nor `callbacks`, the loop runs until it is idle. */
export interface AdvanceOptions {
  durationMs?: number;
  callbacks?: number;
  /** Stops an endless loop. 100,000 by default. */
  maxCallbacks?: number;
}

export interface LoopDescription {
  profile: string;
  timeMs: number;
  pendingCallbacks: number;
  /** Undefined until the loop has ended. */
  exitCode?: number;
}

function requireResumed({ resumed, loop }: Attached): void {
  if (resumed || loop?.clock === Clock.WALL) return;
  throw new TickwiseError('the loop has no unfinished advance to resume', 'FAILED_PRECONDITION');
}

/**
 * A hosted loop. Callbacks run during `run`, `advance` or `resume`. An error that no
 * `onUncaughtException` listener takes ends the loop and rejects that call, and so does the
 * refusal of a scheduling call.
 */
export class Loop extends Scheduler {
  /** Runs the loop to its end, as Node runs a process. */
  async run(options: Pick<AdvanceOptions, 'maxCallbacks'> = {}): Promise<Advance> {
    return this.#attach(parse(GoalSchema, { ...options, finish: true }));
  }

  /** Runs for some virtual time, some callbacks, or else until idle. The loop stays open. */
  async advance(options: AdvanceOptions = {}): Promise<Advance> {
    return this.#attach(parse(GoalSchema, options));
  }

  /** Goes on with a `run` or an `advance` that was cut off, here or in another client. */
  resume(): Promise<Advance> {
    return this.#attach();
  }

  /** Waits until the server has all that was scheduled. */
  flush(): Promise<void> {
    return this.outbox.flush();
  }

  async describe(): Promise<LoopDescription> {
    await this.flush();
    const { loop } = await this.connection.call(LoopService.method.getLoop, { loopId: this.id });
    return {
      profile: loop?.profile ?? '',
      timeMs: loop?.timeMs ?? 0,
      pendingCallbacks: Number(loop?.pendingCallbacks),
      exitCode: loop?.result?.exitCode,
    };
  }

  /** Yields the loop's events, past and future, until it ends. */
  async *watch(afterSequence = 0): AsyncGenerator<Event> {
    const request = { loopId: this.id, afterSequence: BigInt(afterSequence) };
    for await (const { events } of this.connection.stream(
      LoopService.method.watchEvents,
      request,
    )) {
      yield* events.map(toEvent);
    }
  }

  async delete(): Promise<void> {
    await Promise.allSettled([this.flush()]);
    const request = { loopId: this.id };
    await this.connection.call(LoopService.method.deleteLoop, request).catch(ignoreNotFound);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.delete();
  }

  async #attach(goal?: Goal): Promise<Advance> {
    await this.flush();
    const stream = this.connection.converse(LoopService.method.attach, {
      loopId: this.id,
      step: goal && { case: 'advance', value: goal },
    });
    // A completion that is refused would otherwise leave a wall-clock loop waiting for ever.
    this.outbox.onRefusal = stream.cancel;
    const seen: Event[] = [];
    try {
      for await (const { events, step } of stream.responses) {
        seen.push(...events.map(toEvent));
        if (step.case === 'attached') {
          if (!goal) requireResumed(step.value);
          continue;
        }
        if (step.case !== 'invocation' || !step.value.repeat) this.resultArrived();
        if (step.case === 'invocation') {
          stream.send({ step: { case: 'result', value: this.invoke(step.value) } });
        } else if (step.case === 'stop') {
          return this.#outcome(step.value, seen, goal);
        }
      }
      throw new TickwiseError('the stream ended before the loop stopped', 'INTERNAL');
    } catch (error) {
      if (error instanceof TickwiseError && error.code === 'CANCELLED') await this.flush();
      throw error;
    } finally {
      this.outbox.onRefusal = undefined;
    }
  }

  #outcome(stop: Stop, seen: Event[], goal?: Goal): Advance {
    const advance = toAdvance(stop, seen);
    const result = stop.loop?.result;
    const metBudget = [StopReason.CALLBACK_BUDGET, StopReason.TIME_LIMIT].includes(stop.reason);
    if (result) {
      if (result.reason === EndReason.FATAL_ERROR && this.thrown) throw this.thrown.error;
      if (!isProcessEnd(result)) throw new UnfinishedError(result.message, advance);
    } else if (metBudget || goal?.until.case === 'finish') {
      throw new UnfinishedError(stop.message, advance);
    }
    return advance;
  }
}
