import { fill, svg } from '#page/dom.js';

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
  #parting = svg('line', { class: 'parting', y2: '100%' });
  /** @type {Trace | undefined} */
  #trace;
  element = svg('svg', { preserveAspectRatio: 'none' }, this.#marks, this.#parting, this.#frame);

  /** @param {(step: number) => void} goTo */
  constructor(goTo) {
    this.element.addEventListener('click', ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      goTo(1 + Math.floor(((clientX - left) / width) * (this.#trace?.events.length ?? 0)));
    });
  }

  /**
   * @param {Trace} trace
   * @param {string[]} phases
   * @param {{first: number, last: number}} view The steps that the timeline shows.
   * @param {number} parting
   */
  show(trace, phases, { first, last }, parting) {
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
    this.#parting.setAttribute('transform', `translate(${(parting - 1) * scale})`);
    this.#parting.setAttribute('visibility', parting > 0 ? 'visible' : 'hidden');
  }
}
