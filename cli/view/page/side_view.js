import { button, html } from '#page/dom.js';
import { nowPanel } from '#page/now_panel.js';
import { describeStall, ordersPanel } from '#page/orders_panel.js';
import { outputPanel } from '#page/output_panel.js';
import { queuesPanel } from '#page/queues_panel.js';
import { sourcePanel } from '#page/source_panel.js';
import { timelinePanel } from '#page/timeline_panel.js';
import { Trace } from '#page/trace.js';
import { count } from '#page/words.js';

/** All that the page shows of one profile. */
export class SideView {
  #side;
  /** @type {ReturnType<typeof ordersPanel>} */
  #orders;
  #panels;
  #onPick;
  #picked;
  #summary = button('link summary', () => this.#orders.element.scrollIntoView({ block: 'end' }));
  #ended = html('span', 'aside ended');

  /**
   * @param {Side} side
   * @param {object} page
   * @param {number | undefined} page.maxStallMs
   * @param {LocateSource} page.locate
   * @param {(step: number) => void} page.goTo
   * @param {() => void} page.onPick Called when `trace` has changed.
   */
  constructor(side, { maxStallMs, locate, goTo, onPick }) {
    this.#side = side;
    this.#onPick = onPick;
    this.#picked = side.opening;
    this.#orders = ordersPanel(side, maxStallMs, (index) => this.#pick(index));
    this.#panels = [
      nowPanel(side.profile, goTo),
      sourcePanel(locate),
      queuesPanel(side.profile, goTo),
      outputPanel(),
      timelinePanel(side.profile, goTo),
    ];
    this.profile = side.profile;
    this.trace = this.#pickedTrace();
    this.element = html(
      'article',
      'side',
      html('h2', '', side.profile, this.#summary, this.#ended),
      ...this.#panels.map((each) => each.element),
      this.#orders.element,
    );
  }

  /** Requires the element to be in the document. */
  markOrder() {
    const { orders } = this.#side;
    const stall = describeStall(orders[this.#picked]);
    this.#summary.textContent = `order ${this.#picked + 1} of ${orders.length} listed: ${stall}`;
    this.#orders.mark(this.#picked);
  }

  /** @param {1 | -1} direction */
  pickNeighbour(direction) {
    const { orders } = this.#side;
    let index = this.#picked + direction;
    while (orders[index] && !orders[index].trace) index += direction;
    if (orders[index]) this.#pick(index);
  }

  /**
   * @param {number} step Past this side's last if the other side's run is longer.
   * @param {Parting} parting
   */
  show(step, parting) {
    const last = this.trace.events.length;
    this.#ended.textContent = step > last ? `ended after ${count(last, 'step')}` : '';
    for (const each of this.#panels) each.show(this.trace, Math.min(step, last), parting);
  }

  /** @param {number} index */
  #pick(index) {
    this.#picked = index;
    this.trace = this.#pickedTrace();
    this.markOrder();
    this.#onPick();
  }

  #pickedTrace() {
    return new Trace(/** @type {TraceData} */ (this.#side.orders[this.#picked].trace));
  }
}
