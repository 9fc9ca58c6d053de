import { button, html } from '#page/dom.js';
import { describe, number } from '#page/words.js';

/** @import { SideView } from '#page/side_view.js' */

/**
 * Says where the two runs on show part.
 * @param {SideView[]} sides
 * @param {Parting} parting
 * @param {(step: number) => void} goTo
 */
export function describeParting(sides, { step, line }, goTo) {
  const output = line ? `Their output differs from line ${number(line)}.` : 'They print the same.';
  if (step === 0) return [`These two runs have the same callbacks in the same order. ${output}`];
  const events = sides.map(({ trace }) => trace.at(step));
  const [a, b] = events.map((event) => (event ? `runs ${describe(event)}` : 'has ended'));
  const [first, second] = sides.map(({ profile }) => html('strong', '', profile));
  const what =
    a === b ? [`each ${a}, but not to the same effect`] : [first, ` ${a}, while `, second, ` ${b}`];
  const link = button('link', () => goTo(step), `These runs part at step ${number(step)}`);
  return [link, ': ', ...what, `. ${output}`];
}
