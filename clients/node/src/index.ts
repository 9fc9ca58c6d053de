export { Client, connect } from './client.js';
export type { ConnectOptions } from './connection.js';
export { TickwiseError } from './errors.js';
export type {
  OperationJson as Operation,
  ProgramJson as Program,
} from './generated/tickwise/v1/program_pb.js';
export type { AdvanceOptions, Loop, LoopDescription, LoopOptions } from './loop.js';
export { readScript } from './requests.js';
export type { RunOptions, Script, SearchOptions, Subject } from './requests.js';
export { UnfinishedError } from './results.js';
export type { Advance, Event, Exploration, Judgement, Order, Run } from './results.js';
export type { Callback, Immediate, Io, IoOptions, Timer } from './scheduler.js';
