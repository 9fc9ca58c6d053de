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
  const stallKey = html('span', 'key-stalled', 'where the timing matters');
  const legend = html(
    'p',
    'legend',
    html('span', 'key-current', 'scheduled this callback'),
    html('span', 'key-scheduling', 'schedules another now'),
    stallKey,
  );
  return {
    element: panel('source', ['Source', name], list.element, legend),
    show(trace, step, { conditions, spot }) {
      const errors = trace.failuresAt(step).filter(({ line }) => line > 0);
      const wanted = spot ?? errors.at(0);
      const { lines, current, scheduling, name: file } = locate(trace.events, step, wanted?.file);
      /** @type {(places: SourceLine[], line: number) => boolean} */
      const has = (places, line) => places.some((at) => at.file === file && at.line === line);
      name.textContent = file;
      stallKey.hidden = conditions.every((condition) => condition.lines.length === 0);
      list.element.dataset.kind = trace.at(step).kind;
      /** @param {number} index */
      const makeRow = (index) => {
        const line = index + 1;
        const stalls = conditions.filter((condition) => has(condition.lines, line));
        const flags = {
          row: true,
          current: current.includes(line),
          scheduling: scheduling.includes(line),
          stalled: stalls.length > 0,
          failed: has(errors, line),
        };
        const number = html('span', 'number', String(line));
        const row = html('div', classes(flags), number, html('code', '', printable(lines[index])));
        row.title = stalls.map(({ text }) => text).join('\n');
        return row;
      };
      const focus = wanted?.file === file ? wanted.line : (current[0] ?? scheduling[0] ?? 1);
      list.show(lines.length, makeRow, focus - 1);
    },
  };
}
