import { button, fill, html, keyed } from '#page/dom.js';
import { phasesOf } from '#page/layout.js';
import { placeName } from '#page/places.js';
import { describe, number, phaseName, printable } from '#page/words.js';

/** @param {Failure} failure */
function drawFailure(failure) {
  const { test, message } = failure;
  const place = placeName(failure);
  const what =
    test === undefined ? 'It throws' : test ? `The test “${test}” fails` : 'The file fails';
  const text = message.split('\n').map(printable).join('\n');
  return html(
    'div',
    'failure',
    html('strong', '', printable(place ? `${what} (${place})` : what)),
    html('pre', '', text || 'The error has no message.'),
  );
}

/**
 * The row of phases, a sentence about the running callback, and its errors.
 * @param {GoTo} goTo
 * @returns {Panel}
 */
export function nowPanel(goTo) {
  const phases = html('ol', 'phases');
  const sentence = html('p', 'sentence');
  const failures = html('div', 'failures');
  phases.ariaLabel = 'Phases';
  sentence.ariaLive = 'polite';
  const element = html('section', 'panel now', phases, sentence, failures);
  return {
    element,
    show(trace, step) {
      const event = trace.at(step);
      element.dataset.kind = event.kind;
      fill(
        phases,
        phasesOf(trace).map((phase) => {
          const item = html('li', '', phaseName(phase));
          if (phase === event.phase) item.ariaCurrent = 'step';
          return item;
        }),
      );
      const { scheduledBy, iteration, timeMs } = event;
      const link = () => {
        const text = `step ${number(scheduledBy)}, ${describe(trace.at(scheduledBy))}`;
        const toScheduler = button('link scheduler', () => goTo(scheduledBy), text);
        return keyed('scheduler', toScheduler);
      };
      fill(sentence, [
        html('strong', 'running', describe(event)),
        ' ',
        html(
          'span',
          'when',
          `at ${number(timeMs)} ms`,
          iteration > 0 && `, iteration ${iteration}`,
        ),
        ' ',
        scheduledBy > 0 && html('span', 'cause', 'Scheduled by ', link()),
        event.truncated &&
          html(
            'span',
            'warning',
            'It printed or queued more than an event holds; the rest is not shown.',
          ),
      ]);
      fill(failures, trace.failuresAt(step).map(drawFailure));
    },
  };
}
