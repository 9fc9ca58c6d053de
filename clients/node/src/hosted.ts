import { randomUUID } from 'node:crypto';

import { create } from '@bufbuild/protobuf';

import { awaitReopening } from './connection.js';
import type { Connection } from './connection.js';
import { TickwiseError, ignoreNotFound, messageOf, misuse } from './errors.js';
import { CallbackKind } from './generated/tickwise/v1/event_pb.js';
import * as loops from './generated/tickwise/v1/loop_service_pb.js';
import type { Callback, Operation } from './generated/tickwise/v1/program_pb.js';
import { invoke } from './invoke.js';
import { Outbox } from './outbox.js';
import { offTheLoop } from './real.js';
import { toEvent } from './results.js';
import type { Event } from './results.js';
import type { Outside } from './scheduler.js';
import type { LoopState } from './state.js';

const { method } = loops.LoopService;
const REFUSALS = ['INVALID_ARGUMENT', 'NOT_FOUND', 'RESOURCE_EXHAUSTED'];

/** One advance, over however many streams it takes. */
interface Progress {
  goal?: loops.Goal;
  requestId: string;
  attempt: number;
  failuresInARow: number;
  /** Undefined until a stream has reached the loop. */
  afterSequence?: bigint;
  events: Event[];
}

/** The calls to a loop that lives on a server. */
export class HostedLoop implements Outside {
  readonly #state: LoopState;
  readonly #outbox = new Outbox();
  /** Kept until the server is known to have it. */
  #lastResult?: loops.CallbackResult;
  /** I/O that the server has not heard of yet, and whether it is already complete. */
  readonly #unannouncedIo = new Map<string, boolean>();

  constructor(
    readonly connection: Connection,
    readonly id: string,
    state: LoopState,
  ) {
    this.#state = state;
  }

  schedule(operations: Operation[], callbacks: Callback[] = []): void {
    const request = { loopId: this.id, operations, callbacks };
    this.#outbox.add(() => this.connection.call(method.schedule, request));
  }

  update(operation: Operation): void {
    const request = { loopId: this.id, operations: [operation] };
    this.#outbox.add(() => this.connection.call(method.schedule, request).catch(ignoreNotFound));
  }

  /** Unlike Schedule, this acts before the timers that are due. A forgotten timer has run. */
  cancel(handle: string): void {
    const request = { loopId: this.id, handle };
    this.#outbox.add(() => this.connection.call(method.cancel, request).catch(ignoreNotFound));
  }

  expectCompletion(handle: string): void {
    this.#unannouncedIo.set(handle, false);
  }

  complete(handle: string): void {
    if (this.#unannouncedIo.has(handle)) {
      this.#unannouncedIo.set(handle, true);
      return;
    }
    this.#outbox.add(() => this.connection.call(method.completeIo, { loopId: this.id, handle }));
  }

  flush(): Promise<void> {
    return this.#outbox.flush();
  }

  /** Without a goal, takes up the advance that an earlier stream left unfinished. */
  advance(goal?: loops.Goal): Promise<{ stop: loops.Stop; events: Event[] }> {
    return offTheLoop(async () => {
      const requestId = goal ? randomUUID() : '';
      const progress: Progress = { goal, requestId, attempt: 0, failuresInARow: 0, events: [] };
      for (; ; progress.attempt++) {
        try {
          return { stop: await this.#attach(progress), events: progress.events };
        } catch (error) {
          if (progress.afterSequence === undefined) throw error;
          await awaitReopening(error, progress.failuresInARow++);
        }
      }
    });
  }

  async *watch(after: number): AsyncGenerator<Event> {
    const request = { loopId: this.id, afterSequence: BigInt(after) };
    for (let failuresInARow = 0; ;) {
      try {
        for await (const { events } of this.connection.stream(method.watchEvents, request)) {
          failuresInARow = 0;
          request.afterSequence = events.at(-1)?.sequence ?? request.afterSequence;
          yield* events.map(toEvent);
        }
        return;
      } catch (error) {
        await awaitReopening(error, failuresInARow++);
      }
    }
  }

  async #attach(progress: Progress): Promise<loops.Stop> {
    const { goal, requestId, attempt, afterSequence } = progress;
    const stream = this.connection.converse(method.attach, {
      ...{ loopId: this.id, requestId, attempt, afterSequence },
      step: goal && { case: 'advance', value: goal },
    });
    // A completion that is refused would otherwise leave a wall-clock loop waiting for ever.
    this.#outbox.onRefusal = stream.cancel;
    let unconfirmed: loops.CallbackResult | undefined;
    try {
      for await (const { events, step } of stream.responses) {
        if (step.case === 'attached') this.#onAttached(step.value, progress);
        for (const event of events) {
          progress.afterSequence = event.sequence;
          progress.events.push(toEvent(event));
          if (event.kind !== CallbackKind.MAIN && event.kind !== CallbackKind.EXTERNAL) continue;
          for (const job of this.#state.jobs) job.isQueued = true;
        }
        if (step.case === 'attached') continue;
        progress.failuresInARow = 0;
        unconfirmed = undefined;
        if (step.case !== 'invocation' || !step.value.repeat) this.#resultArrived();
        if (step.case === 'stop') return step.value;
        if (step.case !== 'invocation') continue;
        unconfirmed = await this.#answer(step.value);
        stream.send({ step: { case: 'result', value: unconfirmed } });
      }
      throw new TickwiseError('the stream ended before the loop stopped', 'INTERNAL');
    } catch (error) {
      const code = error instanceof TickwiseError ? error.code : '';
      if (code === 'CANCELLED') await this.flush();
      if (unconfirmed && REFUSALS.includes(code)) this.#onRefused(unconfirmed, error);
      throw error;
    } finally {
      this.#outbox.onRefusal = undefined;
    }
  }

  #onAttached({ resumed, loop }: loops.Attached, progress: Progress): void {
    const isWall = loop?.clock === loops.Clock.WALL;
    if (!progress.goal && !resumed && !isWall) {
      throw misuse('the loop has no unfinished advance to resume');
    }
    this.#state.profile = loop?.profile ?? '';
    this.#state.clock.isWall = isWall;
    progress.afterSequence ??= loop?.lastSequence;
  }

  async #answer(invocation: loops.Invocation): Promise<loops.CallbackResult> {
    const sequence = invocation.event?.sequence ?? 0n;
    // Otherwise it ran here, and only the answer was lost.
    if (this.#lastResult?.sequence !== sequence) {
      this.#lastResult = { ...(await invoke(this.#state, invocation)), sequence };
    }
    return this.#lastResult;
  }

  /** The same result would be refused for ever, so the callback counts as having thrown. */
  #onRefused({ sequence }: loops.CallbackResult, error: unknown): void {
    this.#lastResult = create(loops.CallbackResultSchema, { sequence, error: messageOf(error) });
    this.#state.thrown = { error };
    this.#state.endOfDrain = undefined;
    this.#state.jobs = [];
    this.#unannouncedIo.clear();
  }

  /** Sends the completions that overtook the result which started their I/O. */
  #resultArrived(): void {
    const announced = [...this.#unannouncedIo];
    this.#unannouncedIo.clear();
    for (const [handle, isComplete] of announced) if (isComplete) this.complete(handle);
  }
}
