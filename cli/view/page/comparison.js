// Finds where two runs part, and says so.

import { textAt } from '#page/trace.js';
import { describe, number, ownName } from '#page/words.js';

/** @import { Trace } from '#page/trace.js' */
/** @typedef {{name: string, trace: Trace}} NamedRun */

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

/** @param {PrintedLine} line */
const wholeText = (line) => textAt(line, Infinity);

/**
 * Phases and times are not compared: two runs can have the same callbacks in different ones.
 * @param {Trace} a
 * @param {Trace} b
 * @returns {Parting}
 */
export function findParting(a, b) {
  // Tickets tell apart two callbacks from one line, but each profile counts them in its own way.
  const hasSameTickets = a.profile === b.profile;
  /** @param {LoopEvent} event */
  const key = (event) => {
    const { kind, file, line, stdout, ticket } = event;
    return JSON.stringify([kind, ownName(event), file, line, stdout, hasSameTickets && ticket]);
  };
  /** @param {Trace} trace */
  const keys = (trace) =>
    trace.events.map((event, index) => key(event) + trace.failuresAt(index + 1).length);
  return {
    step: firstDifference(keys(a), keys(b), String),
    line: firstDifference(a.stdout, b.stdout, wholeText),
  };
}

/**
 * What each run does at the step where they part.
 * @param {NamedRun[]} runs Two.
 * @param {number} step
 */
export function describeStep(runs, step) {
  const [a, b] = runs.map(({ trace }) =>
    trace.at(step) ? `runs ${describe(trace.at(step))}` : 'has ended',
  );
  if (a !== b) return `${runs[0].name} ${a}, while ${runs[1].name} ${b}.`;
  const [first, second] = runs.map(({ trace }) => trace.at(step));
  const isOther = first.scheduledBy !== second.scheduledBy;
  return isOther
    ? `each ${a}, scheduled by step ${number(first.scheduledBy)} in ${runs[0].name} and by step ${number(second.scheduledBy)} in ${runs[1].name}.`
    : `each ${a}, but not to the same effect.`;
}

/**
 * A sentence for each way in which the results differ; none if they are the same.
 * @param {NamedRun[]} runs Two.
 * @param {Parting} parting
 */
export function describeResults([a, b], { line }) {
  const [endOfA, endOfB] = [a, b].map(({ trace: { data } }) =>
    data.endedByItself ? `exits with code ${data.exitCode}` : 'was stopped before its end',
  );
  const errorLine = firstDifference(a.trace.stderr, b.trace.stderr, wholeText);
  return [
    line > 0 && `Their output differs from line ${number(line)}.`,
    endOfA !== endOfB && `${a.name} ${endOfA}, but ${b.name} ${endOfB}.`,
    errorLine > 0 && `Their standard error differs from line ${number(errorLine)}.`,
  ].filter((sentence) => sentence !== false);
}
