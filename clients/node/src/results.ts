import { AssertionError } from 'node:assert';

import { TickwiseError } from './errors.js';
import * as events from './generated/tickwise/v1/event_pb.js';
import * as loops from './generated/tickwise/v1/loop_service_pb.js';
import * as orders from './generated/tickwise/v1/order_service_pb.js';
import { splitLines } from './requests.js';

type NameIn<Enum> = Lowercase<Exclude<keyof Enum & string, 'UNSPECIFIED'>>;

/** One run of one callback, as in event.proto. */
export interface Event {
  sequence: number;
  timeMs: number;
  iteration: number;
  phase: NameIn<typeof events.Phase>;
  kind: NameIn<typeof events.CallbackKind>;
  label: string;
  scheduledBy: number;
  file: string;
  line: number;
  lines: string[];
  errorLines: string[];
}

export interface Run {
  lines: string[];
  stdout: string;
  stderr: string;
  exitCode: number;
  /** Empty without `includeEvents`. */
  events: Event[];
  /** Where the result may differ from the real runtime's. */
  warnings: string[];
}

type Plain<Message> = Omit<Message, '$typeName' | '$unknown'>;

export type Failure = Plain<orders.Failure>;

export type Order = Omit<Plain<orders.Order>, 'error' | 'conditions'> & { error?: Failure };

/** One outcome of a scenario. Its witness is for `createLoop` and `runLoop`. */
export interface LoopOrder extends Order {
  /** Where `error` was thrown. Empty if the order does not fail. */
  traceback: string;
}

export interface Exploration<O extends Order = Order> {
  /** Least stall first. */
  orders: O[];
  /** Every order is listed, up to `maxStallMs` if that was given. */
  complete: boolean;
  completeBelowMs: number;
  /** Why the search is incomplete. */
  causes: string[];
  assumptions: string[];
  warnings: string[];
}

export interface LoopExploration extends Exploration<LoopOrder> {
  /** The orders in which the scenario throws. */
  failures: LoopOrder[];
}

/** As in the message TestProof of order_service.proto. */
export interface TestProof {
  name: string;
  file: string;
  line: number;
  verdict: NameIn<typeof orders.ProofVerdict>;
  reason: string;
  counterexample?: Order;
  seenToPass: boolean;
}

export interface Proof {
  verdict: NameIn<typeof orders.ProofVerdict>;
  /** One for each test, or one for a subject without tests. */
  tests: TestProof[];
  /** Why the search is incomplete. */
  causes: string[];
  assumptions: string[];
  warnings: string[];
}

export interface Judgement {
  verdict: NameIn<typeof orders.Verdict>;
  reason: string;
  /** If possible: its stall and witness. */
  order?: Order;
  /** Otherwise: how many of the observed lines some run prints. */
  matchedLines: number;
  possibleNextLines: string[];
  warnings: string[];
}

/** What a loop did in one `advance`, `run` or `resume`. */
export interface Advance {
  reason: NameIn<typeof loops.StopReason>;
  timeMs: number;
  /** Undefined until the loop has ended. */
  exitCode?: number;
  events: Event[];
  /** What `log` printed. */
  lines: string[];
}

/** A run or a loop was stopped where a real process would have gone on. */
export class UnfinishedError extends TickwiseError {
  override name = 'UnfinishedError';

  constructor(
    message: string,
    readonly partial: Run | Advance,
  ) {
    super(message, 'UNFINISHED');
  }
}

export function nameIn<Enum extends Record<number, string>>(
  type: Enum,
  value: number,
): NameIn<Enum> {
  // A newer server may send a value that we do not know.
  return (type[value] ?? String(value)).toLowerCase() as NameIn<Enum>;
}

export function isProcessEnd({ reason }: events.RunResult): boolean {
  const { FINISHED, EXITED, FATAL_ERROR } = events.EndReason;
  return [FINISHED, EXITED, FATAL_ERROR].includes(reason);
}

export function toEvent(event: events.Event): Event {
  const { timeMs, label, file, line, lines, errorLines } = event;
  return {
    sequence: Number(event.sequence),
    iteration: Number(event.iteration),
    phase: nameIn(events.Phase, event.phase),
    kind: nameIn(events.CallbackKind, event.kind),
    scheduledBy: Number(event.scheduledBy),
    ...{ timeMs, label, file, line, lines, errorLines },
  };
}

export function toOrder(order: orders.Order): Order {
  const { lines, exitCode, stallMs, stallIsLeast, witness, reason, error } = order;
  const failure = error && {
    error: { message: error.message, file: error.file, line: error.line },
  };
  return { lines, exitCode, stallMs, stallIsLeast, witness, reason, ...failure };
}

export function toExploration<O extends Order>(
  found: O[],
  { complete, completeBelowMs, causes, assumptions, warnings }: orders.Exploration,
): Exploration<O> {
  return { orders: found, complete, completeBelowMs, causes, assumptions, warnings };
}

export function toProof({ verdict, tests, search }: orders.ProveResponse): Proof {
  return {
    verdict: nameIn(orders.ProofVerdict, verdict),
    tests: tests.map(({ name, file, line, reason, seenToPass, ...test }) => ({
      ...{ name, file, line, reason, seenToPass },
      verdict: nameIn(orders.ProofVerdict, test.verdict),
      counterexample: test.counterexample && toOrder(test.counterexample),
    })),
    causes: search?.causes ?? [],
    assumptions: search?.assumptions ?? [],
    warnings: search?.warnings ?? [],
  };
}

async function gather<Response extends { result?: unknown }>(stream: AsyncIterable<Response>) {
  const responses = [];
  for await (const response of stream) responses.push(response);
  return { responses, result: responses.at(-1)?.result as NonNullable<Response['result']> };
}

export async function gatherRun(stream: AsyncIterable<orders.RunResponse>): Promise<Run> {
  const { responses, result } = await gather(stream);
  const output = responses.flatMap((each) => each.output);
  const [stdout, stderr] = [orders.OutputStream.STDOUT, orders.OutputStream.STDERR].map((wanted) =>
    // As bytes, since a script can write one character in two pieces.
    Buffer.concat(
      output
        .filter((piece) => piece.stream === wanted)
        .map((piece) => (piece.raw.length > 0 ? piece.raw : Buffer.from(piece.text))),
    ).toString(),
  );
  const run = {
    lines: splitLines(stdout),
    stdout,
    stderr,
    exitCode: result.exitCode,
    events: responses.flatMap((each) => each.events.map(toEvent)),
    warnings: result.warnings,
  };
  if (!isProcessEnd(result)) throw new UnfinishedError(result.message, run);
  return run;
}

export async function gatherExploration(
  stream: AsyncIterable<orders.ExploreResponse>,
): Promise<Exploration> {
  const { responses, result } = await gather(stream);
  const found = responses.flatMap((each) => each.orders.map(toOrder));
  return toExploration(found, result);
}

/** The lines of the one order. The exit code is checked since a crash has one order too. */
export function onlyOrder({ orders: found, complete, causes }: Exploration, exitCode: number) {
  let problem;
  if (found.length > 1) {
    problem = `${complete ? '' : 'at least '}${found.length} orders are possible`;
  } else if (!complete) {
    problem = `other orders cannot be ruled out: ${causes.join('; ')}`;
  } else if (found[0].exitCode !== exitCode) {
    problem = `the only order ends with exit code ${found[0].exitCode}, not ${exitCode}`;
  } else {
    return found[0].lines;
  }
  const listing = found.flatMap((order, index) => [
    '',
    `${index + 1}. ${order.reason} (witness ${order.witness})`,
    ...order.lines.map((line) => `     ${line}`),
    ...(order.exitCode ? [`     (exit code ${order.exitCode})`] : []),
  ]);
  throw new AssertionError({ message: [problem, ...listing].join('\n') });
}

export function toJudgement(response: orders.CheckResponse): Judgement {
  const { reason, matchedLines, possibleNextLines, warnings } = response;
  const verdict = nameIn(orders.Verdict, response.verdict);
  const order = response.order && toOrder(response.order);
  return { verdict, reason, order, matchedLines, possibleNextLines, warnings };
}

export function toAdvance(stop: loops.Stop, seen: Event[]): Advance {
  return {
    reason: nameIn(loops.StopReason, stop.reason),
    timeMs: stop.loop?.timeMs ?? 0,
    exitCode: stop.loop?.result?.exitCode,
    events: seen,
    lines: seen.flatMap((event) => event.lines),
  };
}
