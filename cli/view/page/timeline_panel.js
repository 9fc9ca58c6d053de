// A lane for each phase and a column for each step. Only the columns that fit are drawn.

import { classes, fill, html, panel, svg } from '#page/dom.js';
import { phasesOf } from '#page/layout.js';
import { Overview } from '#page/overview.js';
import { AXIS, GAP, Grid, GUTTER, LANE } from '#page/timeline_grid.js';
import { drawConditions, drawParting } from '#page/timeline_marks.js';
import { describe, number, phaseName, shortName } from '#page/words.js';

// In pixels.
const BOX = 22;
const MIN_WIDTH = 240;

/** @param {Grid} grid */
function drawLanes({ phases, width }) {
  return phases.map((phase, index) => {
    const y = AXIS + index * LANE;
    return svg(
      'g',
      { class: classes({ lane: true, shaded: index % 2 === 0 }) },
      svg('rect', { x: 0, y, width, height: LANE }),
      svg('text', { x: 6, y: y + LANE / 2 }, phaseName(phase)),
    );
  });
}

/**
 * Marks each new iteration, and each new whole millisecond.
 * @param {Grid} grid
 * @param {number} step
 */
function drawTick(grid, step) {
  const { iteration, timeMs } = grid.trace.at(step);
  const before = step > grid.first ? grid.trace.at(step - 1) : undefined;
  const x = grid.left(step);
  const turns = before !== undefined && before.iteration !== iteration;
  const later = !before || Math.floor(before.timeMs) !== Math.floor(timeMs);
  return svg(
    'g',
    { class: 'tick' },
    turns && svg('line', { x1: x, x2: x, y1: AXIS, y2: grid.height }),
    later && svg('text', { x: x + GAP / 2, y: AXIS / 2 }, `${number(Math.floor(timeMs))} ms`),
  );
}

/**
 * From the scheduler of `step`, or from the left edge if that is out of view.
 * @param {Grid} grid
 * @param {number} step
 * @param {number} current
 */
function drawLink(grid, step, current) {
  const parent = grid.trace.at(step).scheduledBy;
  if (parent === 0) return false;
  const x1 = Math.max(GUTTER - GAP / 2, grid.left(parent + 1) - GAP / 2);
  const y1 = grid.middle(parent);
  const x2 = grid.left(step) + GAP / 2;
  const y2 = grid.middle(step);
  // A long link runs along the edge between two lanes, so that it never passes through a box.
  const edge = y2 + (y2 > y1 ? -LANE / 2 : LANE / 2);
  /** @type {(x: number, from: number, to: number) => string} */
  const bend = (x, from, to) =>
    `C ${x + GAP * 0.7} ${from} ${x + GAP * 0.1} ${to} ${x + GAP} ${to}`;
  const route =
    x2 - x1 < 2 * GAP
      ? bend(x1, y1, y2)
      : `${bend(x1, y1, edge)} H ${x2 - GAP} ${bend(x2 - GAP, edge, y2)}`;
  const flags = { edge: true, incoming: step === current, outgoing: parent === current };
  return svg(
    'g',
    { class: classes(flags), 'data-from': parent, 'data-to': step },
    svg('path', { d: `M ${x1} ${y1} ${route}` }),
    svg('polygon', { points: `${x2},${y2} ${x2 - 6},${y2 - 3.5} ${x2 - 6},${y2 + 3.5}` }),
  );
}

/**
 * @param {Grid} grid
 * @param {number} step
 * @param {number} current
 */
function drawBox(grid, step, current) {
  const event = grid.trace.at(step);
  const failed = grid.trace.failuresAt(step).length > 0;
  const frame = {
    x: grid.left(step) + GAP / 2,
    y: grid.middle(step) - BOX / 2,
    width: grid.column - GAP,
    height: BOX,
  };
  const flags = { box: true, current: step === current, future: step > current, failed };
  return svg(
    'g',
    { class: classes(flags), 'data-kind': event.kind, 'data-step': step },
    svg('title', {}, `Step ${number(step)}: ${describe(event)}${failed ? ' fails' : ''}`),
    svg('rect', { ...frame, rx: 5 }),
    // Only the browser knows how wide a text is, and it shortens none in SVG.
    svg('foreignObject', frame, html('div', 'label', shortName(event))),
  );
}

/**
 * @param {GoTo} goTo
 * @returns {Panel}
 */
export function timelinePanel(goTo) {
  const picture = svg('svg', { role: 'img', 'aria-label': 'Callbacks by phase' });
  const overview = new Overview(goTo);
  const hint = html('span', 'aside', 'arrows lead from a callback to those it scheduled');
  const stallKey = html('span', 'key-stalled', 'stall or chance');
  const partingKey = html('span', 'key-parting', 'where the runs part');
  const legend = html('p', 'legend', stallKey, partingKey);
  let first = 1;
  picture.addEventListener('click', ({ target }) => {
    const box = /** @type {Element} */ (target).closest('.box');
    if (box) goTo(Number(box.getAttribute('data-step')));
  });
  return {
    element: panel('timeline', ['Timeline', hint], picture, overview.element, legend),
    show(trace, current, { parting, conditions }) {
      const width = Math.max(MIN_WIDTH, picture.clientWidth);
      const grid = new Grid(trace, phasesOf(trace), width, current, first);
      first = grid.first;
      picture.setAttribute('height', String(grid.height + (conditions.length > 0 ? AXIS : 0)));
      stallKey.hidden = conditions.length === 0;
      partingKey.hidden = parting.step === 0;
      // The running callback's link comes last, to lie over the others.
      const linked = [...grid.steps.filter((step) => step !== current), current];
      fill(picture, [
        ...drawLanes(grid),
        ...grid.steps.map((step) => drawTick(grid, step)),
        ...grid.steps.map((step) => drawConditions(grid, step, conditions)),
        drawParting(grid, parting.step),
        ...linked.map((step) => drawLink(grid, step, current)),
        ...grid.steps.map((step) => drawBox(grid, step, current)),
      ]);
      overview.show(trace, grid, { parting, conditions });
    },
  };
}
