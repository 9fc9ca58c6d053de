import { classes, html, panel } from '#page/dom.js';
import { LineList } from '#page/line_list.js';
import { textAt } from '#page/trace.js';
import { count, printable } from '#page/words.js';

/** @param {TraceData} run */
function describeEnd(run) {
  return run.endedByItself
    ? `The run ends here, with exit code ${run.exitCode}.`
    : `Tickwise stopped here: ${run.message}.`;
}

/** @returns {Panel} */
export function outputPanel() {
  const list = new LineList();
  const total = html('span', 'aside');
  const ending = html('p', 'ending');
  return {
    element: panel('output', ['Output so far', total], list.element, ending),
    show(trace, step, { parting }) {
      const shown = trace.printedCountAt(step);
      total.textContent = count(shown, 'line');
      ending.textContent = step === trace.events.length ? describeEnd(trace.data) : '';
      list.element.dataset.kind = trace.at(step).kind;
      /** @param {number} index */
      const makeRow = (index) => {
        const line = trace.printed[index];
        const flags = {
          row: true,
          stderr: line.stream === 'stderr',
          current: line.pieces.some((piece) => piece.step === step),
          parting: line === trace.stdout[parting.line - 1],
        };
        return html('div', classes(flags), html('code', '', printable(textAt(line, step))));
      };
      list.show(shown, makeRow, shown - 1);
    },
  };
}
