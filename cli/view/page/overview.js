import { fill, svg } from '#page/dom.js';

/** @import { Grid } from '#page/timeline_grid.js' */
/** @import { Trace } from '#page/trace.js' */

// The picture's own units across; steps share one when there are more.
const WIDTH = 600;

/**
 * One path for each kind of callback, however long the trace.
 * @param {Trace} trace
 * @param {string[]} phases
 */
function drawMarks({ events }, phases) {
  const size = Math.max(1, WIDTH / events.length);
  /** @type {Map<string, Set<string>>} */
  const marks = new Map();
  events.forEach(({ kind, phase }, index) => {
    const x = Math.floor((index * WIDTH) / events.length);
    const mark = `M${x} ${phases.indexOf(phase) + 0.5}h${size}`;
    marks.set(kind, (marks.get(kind) ?? new Set()).add(mark));
  });
  return [...marks].map(([kind, path]) =>
    svg('path', { 'data-kind': kind, d: [...path].join('') }),
  );
}

/** The whole run in a strip, for a timeline that shows only a part. A click goes there. */
export class Overview {
  #marks = svg('g', {});
  #frame = svg('rect', { class: 'frame', height: '100%' });
  #rules = svg('g', {});
  /** @type {Trace | undefined} */
  #trace;
  element = svg('svg', { preserveAspectRatio: 'none' }, this.#marks, this.#rules, this.#frame);

  /** @param {GoTo} goTo */
  constructor(goTo) {
    this.element.addEventListener('click', ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      goTo(1 + Math.floor(((clientX - left) / width) * (this.#trace?.events.length ?? 0)));
    });
  }

  /**
   * @param {Trace} trace
   * @param {Grid} grid What the timeline shows.
   * @param {Marks} marks
   */
  show(trace, { phases, first, last }, { parting, conditions }) {
    if (trace !== this.#trace) {
      this.#trace = trace;
      this.element.setAttribute('viewBox', `0 0 ${WIDTH} ${phases.length}`);
      fill(this.#marks, drawMarks(trace, phases));
    }
    const scale = WIDTH / trace.events.length;
    const needed = first > 1 || last < trace.events.length;
    this.element.setAttribute('class', needed ? 'overview' : 'overview unneeded');
    this.#frame.setAttribute('x', String((first - 1) * scale));
    this.#frame.setAttribute('width', String((last - first + 1) * scale));
    /** @type {(name: string, stepsBefore: number[]) => SVGElement} */
    const rules = (name, stepsBefore) => {
      const strokes = new Set(stepsBefore.map((steps) => Math.round(steps * scale)));
      const d = [...strokes].map((x) => `M${x} 0V${phases.length}`).join('');
      return svg('path', { class: `rule ${name}`, d });
    };
    const stalls = conditions.map(({ step, isInCallback }) => step - (isInCallback ? 0.5 : 0));
    const failures = trace.data.failures.map(({ step }) => step - 0.5);
    fill(this.#rules, [
      rules('of-stalls', stalls),
      rules('of-failures', failures),
      rules('parting', parting.step > 0 ? [parting.step - 1] : []),
    ]);
  }
}
