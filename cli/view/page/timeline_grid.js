// Where things go in the timeline: a lane for each phase and a column for each step that fits.

/** @import { Trace } from '#page/trace.js' */

// In pixels.
export const GUTTER = 74;
export const AXIS = 22;
export const LANE = 30;
export const GAP = 16;
const MIN_COLUMN = 84;
const MAX_COLUMN = 150;

/** Holds the steps from `first` to `last`. */
export class Grid {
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
    this.column = Math.min(MAX_COLUMN, (width - GUTTER - GAP / 2) / columns);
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
