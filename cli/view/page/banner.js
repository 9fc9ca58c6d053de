import { describeResults, describeStep } from '#page/comparison.js';
import { button, fill } from '#page/dom.js';
import { number } from '#page/words.js';

/** @import { Trace } from '#page/trace.js' */

/**
 * Says how the runs of two profiles differ.
 * @param {HTMLElement} banner
 * @param {Trace[]} traces
 * @param {Parting} parting
 * @param {GoTo} goTo
 */
export function fillBanner(banner, traces, parting, goTo) {
  const { step } = parting;
  const runs = traces.map((trace) => ({ name: trace.profile, trace }));
  const results = describeResults(runs, parting);
  const alike = traces[0].data.endedByItself
    ? 'They print the same, and exit with the same code.'
    : 'They print the same until they are stopped.';
  banner.classList.toggle('parted', step > 0 || results.length > 0);
  fill(banner, [
    step > 0 && button('link', () => goTo(step), `These runs part at step ${number(step)}`),
    step > 0
      ? `: ${describeStep(runs, step)} `
      : 'These two runs have the same callbacks in the same order. ',
    results.join(' ') || alike,
  ]);
}
