import { button, classes, fill, html, keyed, panel } from '#page/dom.js';
import { queueOf, queuesOf } from '#page/layout.js';
import { placeName } from '#page/places.js';
import { delayOf, describe, number, printable, shortName } from '#page/words.js';

const MOST_CHIPS = 12;

/** @param {Wait} wait */
function describeFate({ until, cancelled }) {
  if (until === Infinity) return 'does not run in this trace';
  return `${cancelled ? 'cancelled' : 'runs'} at step ${number(until)}`;
}

/**
 * Timers often share a name, so each also has its delay and place.
 * @param {Callback} callback
 */
function drawName(callback) {
  const name = shortName(callback);
  const delay = delayOf(callback);
  const place = printable(placeName(callback));
  return [
    html('span', 'name', name),
    delay !== '' && html('span', 'delay', delay),
    delay !== '' && place !== '' && place !== name && html('span', 'from', place),
  ];
}

/**
 * @param {GoTo} goTo
 * @returns {Panel}
 */
export function queuesPanel(goTo) {
  /** @type {(wait: Wait, step: number) => HTMLElement} */
  const chip = (wait, step) => {
    const { callback, from, until } = wait;
    const flags = { chip: true, added: from === step, cancelled: until === step };
    const element = button(classes(flags), () => goTo(until), ...drawName(callback));
    element.disabled = until === Infinity;
    element.dataset.kind = callback.kind;
    element.title = `${describe(callback)}: ${describeFate(wait)}`;
    return keyed(`ticket ${callback.ticket}`, element);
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
      const rows = queuesOf(trace).map((name) => {
        const waits = queues.get(name) ?? [];
        const more = waits.length - MOST_CHIPS;
        const contents = html(
          'dd',
          '',
          ...waits.slice(0, MOST_CHIPS).map((wait) => chip(wait, step)),
          more > 0 && html('span', 'more', `and ${number(more)} more`),
        );
        return keyed(name, html('div', 'queue', html('dt', '', name), contents));
      });
      fill(table, rows);
    },
  };
}
