export { TimeoutError } from './awaiting.js';
export type { WhenDoneOptions, Work } from './awaiting.js';
export { Client, connect } from './client.js';
export type { LoopOptions, RunLoopOptions } from './client.js';
export type { ConnectOptions } from './connect_options.js';
export type { History, LoopDescription, PendingCallback } from './descriptions.js';
export { TickwiseError } from './errors.js';
export type {
  OperationJson as Operation,
  ProgramJson as Program,
} from './generated/tickwise/v1/program_pb.js';
export type { Immediate, Io, Timer } from './handles.js';
export type { AdvanceOptions, Loop } from './loop.js';
export { readScript } from './requests.js';
export type { RunOptions, Script, SearchOptions, Subject } from './requests.js';
export { UnfinishedError } from './results.js';
export type {
  Advance,
  Event,
  Exploration,
  Failure,
  Judgement,
  LoopExploration,
  LoopOrder,
  Order,
  Proof,
  Run,
  TestProof,
} from './results.js';
export type { Scenario } from './scenario.js';
export type { Callback, IoOptions } from './scheduler.js';
export type { LoopSearchOptions } from './search.js';
export { everySchedule, onLoop, withLoop } from './testing.js';
export type { LoopTest, TestOptions } from './testing.js';
