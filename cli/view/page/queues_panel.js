import { button, classes, fill, html, panel } from '#page/dom.js';
import { queueOf, queuesOf } from '#page/layout.js';
import { describe, number, shortName } from '#page/words.js';

const MOST_CHIPS = 12;

/** @param {Wait} wait */
function describeFate({ until, cancelled }) {
  if (until === Infinity) return 'does not run in this trace';
  return `${cancelled ? 'cancelled' : 'runs'} at step ${number(until)}`;
}

/**
 * @param {string} profile
 * @param {(step: number) => void} goTo
 * @returns {Panel}
 */
export function queuesPanel(profile, goTo) {
  /** @type {(wait: Wait, step: number) => HTMLElement} */
  const chip = (wait, step) => {
    const { callback, from, until } = wait;
    const flags = { chip: true, added: from === step, cancelled: until === step };
    const element = button(classes(flags), () => goTo(until), shortName(callback));
    element.disabled = until === Infinity;
    element.dataset.kind = callback.kind;
    element.title = `${describe(callback)}: ${describeFate(wait)}`;
    return element;
  };

  const table = html('dl', '');
  return {
    element: panel(
      'queues',
      ['Queues', html('span', 'aside', 'after this step, oldest first')],
      table,
    ),
    show(trace, step) {
      const queues = Map.groupBy(trace.waitsAt(step), (wait) => queueOf(wait.callback.kind));
      const rows = queuesOf(profile, trace).map((name) => {
        const waits = queues.get(name) ?? [];
        const more = waits.length - MOST_CHIPS;
        const contents = html(
          'dd',
          '',
          ...waits.slice(0, MOST_CHIPS).map((wait) => chip(wait, step)),
          more > 0 && html('span', 'more', `and ${number(more)} more`),
        );
        return html('div', 'queue', html('dt', '', name), contents);
      });
      fill(table, rows);
    },
  };
}
