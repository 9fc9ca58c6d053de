// Indexes one recorded run by step. It decides nothing: every fact comes from the events.

import { ownName } from '#page/words.js';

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
  /** @param {TraceData} data */
  constructor(data) {
    this.data = data;
    this.events = data.events;
    this.waits = findWaits(data.events);
    this.printed = findPrintedLines(data.events);
    this.stdout = this.printed.filter((line) => line.stream === 'stdout');
    this.phases = new Set(data.events.map((event) => event.phase));
    this.queuedKinds = new Set(this.waits.map((wait) => wait.callback.kind));
  }

  /** @param {number} step */
  at(step) {
    return this.events[step - 1];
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

/**
 * From 1; 0 if the lists are equal.
 * @template T
 * @param {T[]} a
 * @param {T[]} b
 * @param {(item: T) => string} key
 */
function firstDifference(a, b, key) {
  const index = a.findIndex((item, i) => i >= b.length || key(item) !== key(b[i]));
  if (index >= 0) return index + 1;
  return a.length < b.length ? a.length + 1 : 0;
}

/**
 * Phases and times are not compared: two runtimes can run the same callbacks in different ones.
 * @param {Trace} a
 * @param {Trace} b
 * @returns {Parting}
 */
export function findParting(a, b) {
  return {
    step: firstDifference(a.events, b.events, (event) =>
      JSON.stringify([event.kind, ownName(event), event.file, event.line, event.stdout]),
    ),
    line: firstDifference(a.stdout, b.stdout, (line) => textAt(line, Infinity)),
  };
}
