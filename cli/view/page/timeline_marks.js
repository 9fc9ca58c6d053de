// What the timeline draws of a race: its stalls, and the step at which two runs part.

import { svg } from '#page/dom.js';
import { AXIS, GAP } from '#page/timeline_grid.js';
import { number } from '#page/words.js';

/** @import { Grid } from '#page/timeline_grid.js' */

/**
 * A band over the column of `step`, or over the gap after it, and a label below the lanes.
 * @param {Grid} grid
 * @param {number} step
 * @param {Condition[]} all
 */
export function drawConditions(grid, step, all) {
  const conditions = all.filter((condition) => condition.step === step);
  if (conditions.length === 0) return false;
  const end = grid.left(step + 1);
  const bands = conditions.map(({ isInCallback }) => {
    const x = isInCallback ? grid.left(step) + GAP / 4 : end - GAP / 2;
    const width = isInCallback ? grid.column - GAP / 2 : GAP;
    return svg('rect', { x, width, y: AXIS, height: grid.height - AXIS });
  });
  const stallMs = conditions.reduce((sum, condition) => sum + condition.stallMs, 0);
  const label = stallMs > 0 ? `+${number(stallMs)} ms` : 'chance';
  return svg(
    'g',
    { class: 'stalled', 'data-at': step },
    svg('title', {}, conditions.map(({ text }) => text).join('\n')),
    ...bands,
    svg('text', { x: end, y: grid.height + AXIS / 2 }, label),
  );
}

/**
 * @param {Grid} grid
 * @param {number} step
 */
export function drawParting(grid, step) {
  if (step < grid.first || step > grid.last + 1) return false;
  const x = grid.left(step);
  return svg('line', { class: 'parting', 'data-at': step, x1: x, x2: x, y1: 0, y2: grid.height });
}
