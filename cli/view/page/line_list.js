import { fill, html } from '#page/dom.js';

// Each row is this high, so that only those near the view need to exist.
const ROW_PX = 21;
const SPARE_ROWS = 60;

/** A scrolling list of any number of one-line rows. */
export class LineList {
  #rows = html('div', 'rows');
  #count = 0;
  /** @type {(index: number) => HTMLElement} */
  #makeRow = () => html('div', '');
  #first = 0;
  element = html('div', 'lines', this.#rows);

  constructor() {
    this.element.tabIndex = 0;
    this.element.style.setProperty('--row', `${ROW_PX}px`);
    this.element.addEventListener('scroll', () => {
      if (Math.abs(this.#firstWanted() - this.#first) > SPARE_ROWS / 2) this.#draw();
    });
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} makeRow
   * @param {number} focus The index of a row to bring into view.
   */
  show(count, makeRow, focus) {
    this.#count = count;
    this.#makeRow = makeRow;
    this.#rows.style.height = `${count * ROW_PX}px`;
    const { scrollTop, clientHeight } = this.element;
    const top = focus * ROW_PX;
    if (top < scrollTop || top + ROW_PX > scrollTop + clientHeight) {
      this.element.scrollTop = top - clientHeight / 2;
    }
    this.#draw();
  }

  #firstWanted() {
    return Math.max(0, Math.floor(this.element.scrollTop / ROW_PX) - SPARE_ROWS);
  }

  #draw() {
    this.#first = this.#firstWanted();
    const length = Math.min(this.#count - this.#first, 3 * SPARE_ROWS);
    this.#rows.style.paddingTop = `${this.#first * ROW_PX}px`;
    fill(
      this.#rows,
      Array.from({ length }, (_, i) => this.#makeRow(this.#first + i)),
    );
  }
}
