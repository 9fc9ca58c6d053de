// What `tickwise view` puts into the page (cli/timeline_data.cc).

interface Timeline {
  name: string;
  /** For a script, the entry first. */
  files?: { path: string; text: string }[];
  /** For a program: its JSON, with the field names of program.proto. */
  program?: string;
  maxStallMs?: number;
  sides: Side[];
}

/** One profile's orders. */
interface Side {
  profile: string;
  /** Its one order is what a hosted loop ran, and nothing was searched. */
  isHistory: boolean;
  exhaustive: boolean;
  /** Why the search is incomplete; empty if it is not. */
  incomplete: string;
  assumptions: string[];
  warnings: string[];
  /** The index of the order to show first. */
  opening: number;
  orders: Order[];
}

interface Order {
  /** False for a run that stands beside the search's orders, and has no stall or reason. */
  explored: boolean;
  stallMs: number;
  stallIsLeast: boolean;
  reason: string;
  witness: string;
  exitCode: number;
  /** The other profile cannot print it. */
  onlyHere: boolean;
  /** `lines` start at index `from`. The first `shared` of all `total` are as in the first order. */
  excerpt: { lines: string[]; from: number; shared: number; total: number };
  trace?: TraceData;
}

interface TraceData {
  events: LoopEvent[];
  endedByItself: boolean;
  exitCode: number;
  message: string;
  warnings: string[];
}

/** This and LoopEvent follow event.proto. */
interface Callback {
  kind: string;
  label?: string;
  ticket?: number;
  file?: string;
  line?: number;
}

interface LoopEvent extends Callback {
  timeMs: number;
  iteration: number;
  phase: string;
  scheduledBy: number;
  stdout?: string;
  stderr?: string;
  queued?: Callback[];
  cancelled?: number[];
  truncated?: boolean;
}

// The page's own. A step is an event's sequence number, from 1.

/** A callback's stay in a queue. */
interface Wait {
  callback: Callback;
  from: number;
  /** The step that runs or cancels it; Infinity if none does. */
  until: number;
  cancelled: boolean;
}

/** A line of output, which several steps may have written. */
interface PrintedLine {
  stream: 'stdout' | 'stderr';
  pieces: { step: number; text: string }[];
}

/** The source text to show at a step. Line numbers are from 1. */
interface SourcePlace {
  name: string;
  lines: string[];
  /** Where the running callback was scheduled. */
  current: number[];
  /** Where it schedules others. */
  scheduling: number[];
}

type LocateSource = (events: LoopEvent[], step: number) => SourcePlace;

interface Panel {
  element: HTMLElement;
  show(trace: import('#page/trace.js').Trace, step: number, parting: Parting): void;
}

/** Where two runs first differ; 0 where they do not. */
interface Parting {
  step: number;
  /** Of standard output, from 1. */
  line: number;
}
