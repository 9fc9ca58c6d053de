// A lane for each phase and a column for each step. Only the columns that fit are drawn.

import { classes, fill, html, panel, svg } from '#page/dom.js';
import { phasesOf } from '#page/layout.js';
import { Overview } from '#page/overview.js';
import { describe, number, phaseName, shortName } from '#page/words.js';

/** @import { Trace } from '#page/trace.js' */

// In pixels.
const GUTTER = 74;
const AXIS = 22;
const LANE = 30;
const BOX = 22;
const GAP = 16;
const MIN_WIDTH = 240;
const MIN_COLUMN = 84;
const MAX_COLUMN = 150;
const CHARACTER = 6.7;

/** Where things go, for the steps from `first` to `last`. */
class Grid {
  /**
   * @param {Trace} trace
   * @param {string[]} phases
   * @param {number} width
   * @param {number} step Is kept in view, with a neighbour on each side.
   * @param {number} wantedFirst
   */
  constructor(trace, phases, width, step, wantedFirst) {
    const total = trace.events.length;
    const columns = Math.min(total, Math.max(3, Math.floor((width - GUTTER) / MIN_COLUMN)));
    const first = Math.max(Math.min(wantedFirst, step - 1), step + 2 - columns);
    this.trace = trace;
    this.phases = phases;
    this.width = width;
    this.height = AXIS + phases.length * LANE;
    this.column = Math.min(MAX_COLUMN, (width - GUTTER) / columns);
    this.first = Math.max(1, Math.min(first, total - columns + 1));
    this.last = this.first + columns - 1;
    this.steps = Array.from({ length: columns }, (_, i) => this.first + i);
  }

  /** @param {number} step */
  left(step) {
    return GUTTER + (step - this.first) * this.column;
  }

  /** @param {number} step */
  middle(step) {
    return AXIS + (this.phases.indexOf(this.trace.at(step).phase) + 0.5) * LANE;
  }
}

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
  const width = grid.column - GAP;
  const x = grid.left(step) + GAP / 2;
  const y = grid.middle(step);
  const room = Math.floor((width - 6) / CHARACTER);
  const name = [...shortName(event)];
  const text = name.length > room ? `${name.slice(0, room - 1).join('')}…` : name.join('');
  const flags = { box: true, current: step === current, future: step > current };
  return svg(
    'g',
    { class: classes(flags), 'data-kind': event.kind, 'data-step': step },
    svg('title', {}, `Step ${number(step)}: ${describe(event)}`),
    svg('rect', { x, y: y - BOX / 2, width, height: BOX, rx: 5 }),
    svg('text', { x: x + width / 2, y }, text),
  );
}

/**
 * @param {Grid} grid
 * @param {number} step
 */
function drawParting(grid, step) {
  if (step < grid.first || step > grid.last + 1) return false;
  const x = grid.left(step);
  return svg('line', { class: 'parting', 'data-at': step, x1: x, x2: x, y1: 0, y2: grid.height });
}

/**
 * @param {string} profile
 * @param {(step: number) => void} goTo
 * @returns {Panel}
 */
export function timelinePanel(profile, goTo) {
  const picture = svg('svg', { role: 'img', 'aria-label': 'Callbacks by phase' });
  const overview = new Overview(goTo);
  const hint = html('span', 'aside', 'arrows lead from a callback to those it scheduled');
  let first = 1;
  picture.addEventListener('click', ({ target }) => {
    const box = /** @type {Element} */ (target).closest('.box');
    if (box) goTo(Number(box.getAttribute('data-step')));
  });
  return {
    element: panel('timeline', ['Timeline', hint], picture, overview.element),
    show(trace, current, parting) {
      const width = Math.max(MIN_WIDTH, picture.clientWidth);
      const grid = new Grid(trace, phasesOf(profile, trace), width, current, first);
      first = grid.first;
      picture.setAttribute('height', String(grid.height));
      // The running callback's link comes last, to lie over the others.
      const linked = [...grid.steps.filter((step) => step !== current), current];
      fill(picture, [
        ...drawLanes(grid),
        ...grid.steps.map((step) => drawTick(grid, step)),
        drawParting(grid, parting.step),
        ...linked.map((step) => drawLink(grid, step, current)),
        ...grid.steps.map((step) => drawBox(grid, step, current)),
      ]);
      overview.show(trace, grid.phases, grid, parting.step);
    },
  };
}
