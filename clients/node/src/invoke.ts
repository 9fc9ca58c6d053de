// Answers the server's invocations, whether they come through Attach or ExploreLoop.
import { create } from '@bufbuild/protobuf';

import { labelOf } from './callbacks.js';
import { TickwiseError, messageOf, misuse } from './errors.js';
import { CallbackKind } from './generated/tickwise/v1/event_pb.js';
import { CallbackResultSchema } from './generated/tickwise/v1/loop_service_pb.js';
import type { CallbackResult, Invocation } from './generated/tickwise/v1/loop_service_pb.js';
import { real } from './real.js';
import type { Job, LoopState } from './state.js';
import { Turn } from './turn.js';

function takeJob(state: LoopState, name: string, kind: CallbackKind): Job | undefined {
  if (kind !== CallbackKind.NEXT_TICK && kind !== CallbackKind.MICROTASK) return undefined;
  const queue = kind === CallbackKind.NEXT_TICK ? 'nextTick' : 'queueMicrotask';
  const index = state.jobs.findIndex((job) => job.name === name && job.queue === queue);
  return index < 0 ? undefined : state.jobs.splice(index, 1)[0];
}

/** What a callback of ours threw, unless the loop reports something else. */
function takeError(state: LoopState, message: string): unknown {
  const { thrown } = state;
  state.thrown = undefined;
  return thrown && messageOf(thrown.error) === message ? thrown.error : new Error(message);
}

function ranTooEarly(state: LoopState, after: string, next: string): TickwiseError {
  const rule = state.drainsLate ? `on ${state.profile}` : 'after a throw';
  return misuse(
    `${rule}, "${next}" runs before the promise jobs and ticks of "${after}", but this process ` +
      'cannot hold those back; run the code as a script, with client.run or client.explore',
  );
}

function awaitRealWork(work: Promise<unknown>, limitMs: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const message = `what whenDone was given has not settled in ${limitMs} ms; it must not depend on the loop, which waits for it`;
    const timer = real.setTimeout(
      () => reject(new TickwiseError(message, 'DEADLINE_EXCEEDED')),
      limitMs,
    );
    void work.then(() => resolve(real.clearTimeout(timer)));
  });
}

export async function invoke(state: LoopState, invocation: Invocation): Promise<CallbackResult> {
  const { clientCallback: name, repeat, nowMs } = invocation;
  const kind = invocation.event?.kind ?? CallbackKind.UNSPECIFIED;
  const isListener = kind === CallbackKind.UNCAUGHT_EXCEPTION;
  const earlier = isListener && state.listenerResults.shift();
  if (earlier) return earlier;

  const job = takeJob(state, name, kind);
  if (job === state.endOfDrain?.job) state.endOfDrain = undefined;
  if (job?.ranAhead) return create(CallbackResultSchema);
  if (state.endOfDrain) state.fault ??= ranTooEarly(state, state.endOfDrain.after, labelOf(name));
  // What a fatal error or an exit left in the queues never runs.
  if (kind === CallbackKind.EXIT) state.jobs = [];

  const ready = state.callbacks.get(name)?.ready;
  if (ready) await awaitRealWork(ready, state.realWorkLimitMs);
  state.throwFault();
  const { run } = state.callbacks.take(name);
  const values = isListener ? [takeError(state, invocation.error), 'uncaughtException'] : [];
  state.clock.set(nowMs);
  return new Turn(state, kind, labelOf(name), repeat).run(() =>
    Reflect.apply(run, undefined, values),
  );
}
