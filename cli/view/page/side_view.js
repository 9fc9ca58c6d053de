import { findParting } from '#page/comparison.js';
import { button, html } from '#page/dom.js';
import { nowPanel } from '#page/now_panel.js';
import { describeStall, ordersPanel } from '#page/orders_panel.js';
import { outputPanel } from '#page/output_panel.js';
import { queuesPanel } from '#page/queues_panel.js';
import { racePanel } from '#page/race_panel.js';
import { sourcePanel } from '#page/source_panel.js';
import { timelinePanel } from '#page/timeline_panel.js';
import { Trace } from '#page/trace.js';
import { count } from '#page/words.js';

/** All that the page shows of one profile. */
export class SideView {
  #side;
  #orders;
  #race;
  #panels;
  #onPick;
  #usual;
  #summary = button('link summary', () => this.#showOrders());
  #ended = html('span', 'aside ended');
  /** @type {Parting} From the usual order. */
  parting = { step: 0, line: 0 };

  /**
   * @param {Side} side
   * @param {object} page
   * @param {LocateSource} page.locate
   * @param {GoTo} page.goTo
   * @param {() => void} page.onPick Called when the reader has chosen another order.
   */
  constructor(side, { locate, goTo, onPick }) {
    this.#side = side;
    this.#onPick = onPick;
    this.#orders = ordersPanel(side, (index) => this.#pick(index));
    this.#race = racePanel(side, goTo);
    this.#panels = [
      nowPanel(goTo),
      sourcePanel(locate),
      queuesPanel(goTo),
      outputPanel(),
      timelinePanel(goTo),
    ];
    this.#usual = this.#traceOf(side.usual);
    this.trace = this.#usual;
    this.picked = side.usual;
    const steps = this.#panels.map((each) => each.element);
    const orders = [this.#orders.element, this.#race.element];
    this.element = html(
      'article',
      'side',
      html('h2', '', side.profile, this.#summary, this.#ended),
      // Whoever opens the page of a failure asks first why it fails.
      ...(side.kind === 'failures' ? [...orders, ...steps] : [...steps, ...orders]),
    );
  }

  /** The step to open on. */
  get openingStep() {
    const { kind, orders } = this.#side;
    return (kind === 'failures' && this.trace.verdict(orders[this.picked].test)?.step) || 1;
  }

  /**
   * Requires the element to be in the document.
   * @param {number} index The opening order stands in for one that the page lacks.
   */
  choose(index) {
    const { orders, opening, usual } = this.#side;
    this.picked = orders[index]?.trace ? index : opening;
    this.trace = this.picked === usual ? this.#usual : this.#traceOf(this.picked);
    this.parting = findParting(this.trace, this.#usual);
    const order = orders[this.picked];
    const stall = describeStall(order, this.#side);
    this.#summary.textContent = `order ${this.picked + 1} of ${orders.length} listed: ${stall}`;
    this.#orders.mark(this.picked);
    this.#race.explain({ order, trace: this.trace, usual: this.#usual, parting: this.parting });
  }

  /** @param {1 | -1} direction */
  pickNeighbour(direction) {
    const { orders } = this.#side;
    let index = this.picked + direction;
    while (orders[index] && !orders[index].trace) index += direction;
    if (orders[index]) this.#pick(index);
  }

  /**
   * @param {number} step Past this side's last if the other side's run is longer.
   * @param {Parting} parting
   * @param {SourceLine | undefined} spot
   */
  show(step, parting, spot) {
    const last = this.trace.events.length;
    const marks = { parting, spot, conditions: this.#side.orders[this.picked].conditions };
    this.#ended.textContent = step > last ? `ended after ${count(last, 'step')}` : '';
    for (const each of this.#panels) each.show(this.trace, Math.min(step, last), marks);
  }

  /** @param {number} index */
  #pick(index) {
    this.choose(index);
    this.#onPick();
  }

  #showOrders() {
    this.#race.element.scrollIntoView({ block: 'nearest' });
    this.#orders.focus(this.picked);
  }

  /** @param {number} index */
  #traceOf(index) {
    const { orders, profile } = this.#side;
    return new Trace(/** @type {TraceData} */ (orders[index].trace), profile);
  }
}
