// Explains the chosen order: what must happen for it, where it parts from the usual order, how it
// fails, and how to make it happen again.

import { describeResults, describeStep } from '#page/comparison.js';
import { button, fill, html, panel } from '#page/dom.js';
import { placeName } from '#page/places.js';
import { drawCommand } from '#page/replay_command.js';
import { capitalized, number, printable } from '#page/words.js';

/** @import { Trace } from '#page/trace.js' */

/**
 * @typedef {object} Race
 * @property {Order} order
 * @property {Trace} trace
 * @property {Trace} usual
 * @property {Parting} parting Of those two.
 */

/**
 * @param {Side} side
 * @param {GoTo} goTo
 */
export function racePanel(side, goTo) {
  /**
   * A thing to say, with a link to its step and one to each of its lines.
   * @param {string} kind
   * @param {number} step
   * @param {string} title
   * @param {string} text
   * @param {SourceLine[]} lines
   */
  function point(kind, step, title, text, lines = []) {
    const link = button('link', () => goTo(step, lines[0]), `${title} step ${number(step)}:`);
    const places = lines.map((line) =>
      button('link place', () => goTo(step, line), placeName(line)),
    );
    return html('li', kind, link, ` ${text}`, ...places);
  }

  /** @param {Condition} condition */
  function drawCondition({ text, stallMs, step, isInCallback, lines }) {
    const title = `${stallMs > 0 ? 'Stall' : 'Chance'} ${isInCallback ? 'in' : 'after'}`;
    return point('condition', step, title, `${printable(text)}.`, lines);
  }

  /** @param {Race} race */
  function drawParting({ trace, usual, parting }) {
    const note = (/** @type {string} */ text) => html('li', '', text);
    if (side.kind === 'history') return note('This is what the loop has run.');
    if (trace === usual) return note('This is the usual order, which a plain run takes.');
    const runs = [
      { name: 'this order', trace },
      { name: 'the usual one', trace: usual },
    ];
    const results = describeResults(runs, parting).map(capitalized);
    if (parting.step === 0) {
      return note(['It has the callbacks of the usual order.', ...results].join(' '));
    }
    const text = [describeStep(runs, parting.step), ...results].join(' ');
    return point('parts', parting.step, 'Parts from the usual order at', text);
  }

  /**
   * The failure that the order is listed for, or else the one that ends it.
   * @param {Race} race
   */
  function drawFailure({ order, trace }) {
    const failure = trace.verdict(order.test);
    if (!failure) return false;
    const { step, message, file, line } = failure;
    const text = printable(message.split('\n')[0]) || 'the error has no message';
    return point('fails', step, 'Fails at', text, line ? [{ file, line }] : []);
  }

  const body = html('div', '');
  const aside = html('span', 'aside');
  return {
    element: panel('race', ['This order', aside], body),
    /** @param {Race} race */
    explain(race) {
      const { test, conditions, reason, witness } = race.order;
      const omitted = /\d+ more such things happen$/.exec(reason);
      aside.textContent = printable(test);
      const points = html(
        'ol',
        '',
        ...conditions.map(drawCondition),
        omitted !== null && html('li', 'condition', `${omitted[0]}.`),
        drawParting(race),
        drawFailure(race),
      );
      fill(body, [points, drawCommand(side.profile, witness)]);
    },
  };
}
