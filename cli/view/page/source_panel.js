import { classes, html, panel } from '#page/dom.js';
import { LineList } from '#page/line_list.js';
import { printable } from '#page/words.js';

/**
 * @param {LocateSource} locate
 * @returns {Panel}
 */
export function sourcePanel(locate) {
  const list = new LineList();
  const name = html('span', 'aside');
  const legend = html(
    'p',
    'legend',
    html('span', 'key-current', 'scheduled this callback'),
    html('span', 'key-scheduling', 'schedules another now'),
  );
  return {
    element: panel('source', ['Source', name], list.element, legend),
    show(trace, step) {
      const { lines, current, scheduling, name: file } = locate(trace.events, step);
      name.textContent = file;
      list.element.dataset.kind = trace.at(step).kind;
      /** @param {number} index */
      const makeRow = (index) =>
        html(
          'div',
          classes({
            row: true,
            current: current.includes(index + 1),
            scheduling: scheduling.includes(index + 1),
          }),
          html('span', 'number', String(index + 1)),
          html('code', '', printable(lines[index])),
        );
      list.show(lines.length, makeRow, (current[0] ?? scheduling[0] ?? 1) - 1);
    },
  };
}
