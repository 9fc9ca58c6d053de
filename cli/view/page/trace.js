// Indexes one recorded run by step. It decides nothing: every fact comes from the events.

/**
 * Only the first entry of a timer in a queue has its delay. This gives it to the later ones, and to
 * the events.
 * @param {LoopEvent[]} events
 */
function spreadDelays(events) {
  /** @type {Map<number | undefined, number | undefined>} */
  const delays = new Map();
  for (const callback of events.flatMap((event) => [event, ...(event.queued ?? [])])) {
    callback.delayMs ??= delays.get(callback.ticket);
    if (callback.ticket) delays.set(callback.ticket, callback.delayMs);
  }
}

/** @param {LoopEvent[]} events */
function findWaits(events) {
  /** @type {Wait[]} */
  const waits = [];
  /** @type {Map<number | undefined, Wait>} */
  const waiting = new Map();
  events.forEach((event, index) => {
    /** @type {(ticket: number | undefined, cancelled: boolean) => void} */
    const leave = (ticket, cancelled) => {
      const wait = waiting.get(ticket);
      if (wait) Object.assign(wait, { until: index + 1, cancelled });
      waiting.delete(ticket);
    };
    leave(event.ticket, false);
    for (const callback of event.queued ?? []) {
      if (!callback.ticket || waiting.has(callback.ticket)) continue;
      const wait = { callback, from: index + 1, until: Infinity, cancelled: false };
      waiting.set(callback.ticket, wait);
      waits.push(wait);
    }
    for (const ticket of event.cancelled ?? []) leave(ticket, true);
  });
  return waits;
}

/** @param {LoopEvent[]} events */
function findPrintedLines(events) {
  /** @type {PrintedLine[]} */
  const lines = [];
  /** @type {{stdout?: PrintedLine, stderr?: PrintedLine}} */
  const unfinished = {};
  events.forEach((event, index) => {
    for (const stream of /** @type {const} */ (['stdout', 'stderr'])) {
      for (const piece of event[stream]?.split(/(?<=\n)/) ?? []) {
        const line = unfinished[stream] ?? { stream, pieces: [] };
        if (line.pieces.length === 0) lines.push(line);
        line.pieces.push({ step: index + 1, text: piece.replace(/\n$/, '') });
        unfinished[stream] = piece.endsWith('\n') ? undefined : line;
      }
    }
  });
  return lines;
}

/**
 * @param {PrintedLine} line
 * @param {number} step
 */
export function textAt(line, step) {
  return line.pieces.map((piece) => (piece.step <= step ? piece.text : '')).join('');
}

export class Trace {
  #failures;

  /**
   * @param {TraceData} data
   * @param {string} profile
   */
  constructor(data, profile) {
    spreadDelays(data.events);
    this.#failures = Map.groupBy(data.failures, ({ step }) => step);
    this.profile = profile;
    this.data = data;
    this.events = data.events;
    this.waits = findWaits(data.events);
    this.printed = findPrintedLines(data.events);
    this.stdout = this.printed.filter((line) => line.stream === 'stdout');
    this.stderr = this.printed.filter((line) => line.stream === 'stderr');
    this.phases = new Set(data.events.map((event) => event.phase));
    this.queuedKinds = new Set(this.waits.map((wait) => wait.callback.kind));
  }

  /** @param {number} step */
  at(step) {
    return this.events[step - 1];
  }

  /** @param {number} step */
  failuresAt(step) {
    return this.#failures.get(step) ?? [];
  }

  /**
   * Why this test fails, or else the first that does, or else what ends the process.
   * @param {string} test May be empty.
   */
  verdict(test) {
    const { failures } = this.data;
    const ofTests = failures.filter((each) => each.test !== undefined);
    return (
      ofTests.find((each) => each.test === test) ??
      ofTests.at(0) ??
      failures.find((each) => each.isFatal)
    );
  }

  /**
   * What waits once `step` has run, and what it cancelled.
   * @param {number} step
   */
  waitsAt(step) {
    return this.waits.filter(
      ({ from, until, cancelled }) =>
        from <= step && (step < until || (cancelled && step === until)),
    );
  }

  /** @param {number} step */
  printedCountAt(step) {
    return this.printed.findLastIndex((line) => line.pieces[0].step <= step) + 1;
  }
}
