// Finds which names a runtime lacks. probe.cc appends a call of `probe`, and runs the text as a
// script or as an ES module. Any runtime with promises and console.log must be able to run it.
/* exported probe */
'use strict';

/**
 * @param {any} owner
 * @param {string} step A member's name, or a timer function's with `()`.
 * @returns {{value: any} | undefined} Nothing if it is missing.
 */
function follow(owner, step) {
  const name = step.replace('()', '');
  if (!(name in Object(owner))) return undefined;
  if (name === step) return { value: owner[name] };
  const timer = owner[name].call(undefined, () => {}, 1);
  const clear = owner[name.replace('set', 'clear')];
  if (clear) clear(timer);
  return { value: timer };
}

/**
 * @param {any} owner
 * @param {string[]} steps
 * @param {number} done How many of the steps led to `owner`.
 * @returns {string} The shortest start of the path that is missing, or '' if none is.
 */
function missingPart(owner, steps, done) {
  // Such as parentPort, which has members only in a worker.
  if (done === steps.length || owner === null) return '';
  const part = steps.slice(0, done + 1).join('.');
  try {
    const next = follow(owner, steps[done]);
    if (next) return missingPart(next.value, steps, done + 1);
  } catch (error) {
    // A getter that throws is of no more use than none.
    void error;
  }
  return part.replace(/\(\)$/, '');
}

/**
 * Prints a line for each need that is not met.
 * @param {string[]} needs
 * @param {Record<string, boolean>} locals Whether each name that only a file's scope has is there.
 * @param {(name: string) => any} load Gives a built-in module, or a promise of it.
 * @returns {void}
 */
function probe(needs, locals, load) {
  const globals = typeof globalThis === 'object' ? globalThis : Function('return this')();
  console.log('probing');
  needs.forEach((need) => {
    /** @param {string} part */
    const report = (part) => part && console.log(['lacks', need, part].join('\t'));
    const steps = need.split('.');
    if (Object.keys(locals).indexOf(need) >= 0) {
      report(locals[need] ? '' : need);
    } else if (need.indexOf('node:') !== 0) {
      report(missingPart(globals, steps, 0));
    } else {
      Promise.resolve(steps[0])
        .then(load)
        .catch(() => load(steps[0].slice('node:'.length)))
        .then(
          (loaded) =>
            missingPart(Object(loaded).default || loaded, steps, 1) &&
            missingPart(loaded, steps, 1),
          () => steps[0],
        )
        .then(report);
    }
  });
}
