// What `tickwise view` and `tickwise prove` put into the page (cli/timeline_data.cc).

interface Timeline {
  name: string;
  /** FILE, its flags and its arguments. Empty for a hosted loop. */
  inputWords: string[];
  /** For a script, the entry first. */
  files?: { path: string; text: string }[];
  /** For a program: its JSON, with the field names of program.proto. */
  program?: string;
  maxStallMs?: number;
  sides: Side[];
}

/** One profile's orders. */
interface Side {
  /** A search's orders, a proof's counterexamples, or what a hosted loop ran. */
  kind: 'search' | 'failures' | 'history';
  profile: string;
  exhaustive: boolean;
  /** Why the search is incomplete; empty if it is not. */
  incomplete: string;
  assumptions: string[];
  warnings: string[];
  /** The indexes of the order that a plain run takes, and of the one to show first. */
  usual: number;
  opening: number;
  orders: Order[];
}

interface Order {
  /** False for a run that stands beside the search's orders, and has no stall or reason. */
  explored: boolean;
  /** The test that it was found to fail, or empty. */
  test: string;
  stallMs: number;
  stallIsLeast: boolean;
  reason: string;
  conditions: Condition[];
  witness: string;
  exitCode: number;
  /** The other profile cannot print it. */
  onlyHere: boolean;
  excerpt: ExcerptRow[];
  trace?: TraceData;
}

/** A line of output, or how many are left out. One `differs`: the first that is not as usual. */
type ExcerptRow = { text: string; differs?: boolean } | { skipped: number };

interface SourceLine {
  file: string;
  line: number;
}

/** As in order_service.proto. */
interface Condition {
  text: string;
  stallMs: number;
  step: number;
  isInCallback: boolean;
  lines: SourceLine[];
}

/** A throw, or a test that fails. Its line is 0 if that is unknown. */
interface Failure extends SourceLine {
  step: number;
  message: string;
  test?: string;
  /** It ends the process. */
  isFatal?: boolean;
}

interface TraceData {
  events: LoopEvent[];
  failures: Failure[];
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
  delayMs?: number;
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

/** `file` is shown in place of the running callback's, if the page has it. */
type LocateSource = (events: LoopEvent[], step: number, file?: string) => SourcePlace;

/** `spot` is a line to bring into view. */
type GoTo = (step: number, spot?: SourceLine) => void;

/** What the panels mark, beside the running callback. */
interface Marks {
  parting: Parting;
  conditions: Condition[];
  spot?: SourceLine;
}

interface Panel {
  element: HTMLElement;
  show(trace: import('#page/trace.js').Trace, step: number, marks: Marks): void;
}

/** Where two runs first differ; 0 where they do not. */
interface Parting {
  step: number;
  /** Of standard output, from 1. */
  line: number;
}
