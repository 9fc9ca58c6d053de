import { button, fill, html } from '#page/dom.js';
import { phasesOf } from '#page/layout.js';
import { describe, number, phaseName } from '#page/words.js';

/**
 * The row of phases, and a sentence about the running callback.
 * @param {string} profile
 * @param {(step: number) => void} goTo
 * @returns {Panel}
 */
export function nowPanel(profile, goTo) {
  const phases = html('ol', 'phases');
  const sentence = html('p', 'sentence');
  phases.ariaLabel = 'Phases';
  sentence.ariaLive = 'polite';
  const element = html('section', 'panel now', phases, sentence);
  return {
    element,
    show(trace, step) {
      const event = trace.at(step);
      element.dataset.kind = event.kind;
      fill(
        phases,
        phasesOf(profile, trace).map((phase) => {
          const item = html('li', '', phaseName(phase));
          if (phase === event.phase) item.ariaCurrent = 'step';
          return item;
        }),
      );
      const { scheduledBy, iteration, timeMs } = event;
      const link = () => {
        const text = `step ${number(scheduledBy)}, ${describe(trace.at(scheduledBy))}`;
        return button('link scheduler', () => goTo(scheduledBy), text);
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
    },
  };
}
