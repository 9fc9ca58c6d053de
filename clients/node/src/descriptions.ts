// What a loop tells of itself.
import { toJson } from '@bufbuild/protobuf';

import { labelOf } from './callbacks.js';
import { CallbackKind } from './generated/tickwise/v1/event_pb.js';
import type * as loops from './generated/tickwise/v1/loop_service_pb.js';
import { ProgramSchema } from './generated/tickwise/v1/program_pb.js';
import type { ProgramJson } from './generated/tickwise/v1/program_pb.js';
import { nameIn } from './results.js';
import type { Event } from './results.js';

export interface LoopDescription {
  profile: string;
  timeMs: number;
  pendingCallbacks: number;
  /** Undefined until the loop has ended. */
  exitCode?: number;
}

/** A callback that has yet to run, as in loop_service.proto. */
export interface PendingCallback {
  /** The function's name. */
  label: string;
  kind: Event['kind'];
  dueMs?: number;
  unrefed: boolean;
  awaitsCompletion: boolean;
}

/** What a loop has run. `client.run(program, { profile, witness })` runs it again. */
export interface History {
  program: ProgramJson;
  profile: string;
  witness: string;
}

export function toDescription({ loop }: loops.GetLoopResponse): LoopDescription {
  return {
    profile: loop?.profile ?? '',
    timeMs: loop?.timeMs ?? 0,
    pendingCallbacks: Number(loop?.pendingCallbacks),
    exitCode: loop?.result?.exitCode,
  };
}

export function toPending(pending: loops.PendingCallback): PendingCallback {
  const { label, kind, dueMs, unrefed, awaitsCompletion } = pending;
  return {
    label: labelOf(label),
    kind: nameIn(CallbackKind, kind),
    dueMs,
    unrefed,
    awaitsCompletion,
  };
}

export function toHistory({ program, profile, witness }: loops.ExportLoopResponse): History {
  return { program: program ? toJson(ProgramSchema, program) : {}, profile, witness };
}
