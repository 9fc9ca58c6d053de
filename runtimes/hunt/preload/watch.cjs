// Reports the tests of this process or worker, names its points, and applies the plan's delays.
'use strict';
const { plan, report, relative } = require('./plan.cjs');
const { watchResources } = require('./resources.cjs');
const { watchRunners } = require('./runners/index.cjs');
const scopes = require('./scopes.cjs');
const { userPlace } = require('./sites.cjs');
const { watchCompilers } = require('./source_maps.cjs');
const clock = require('../../clock/control.cjs');

/** @typedef {import('./runners/index.cjs').Test} Test */

/** @param {Test} test */
function fieldsOf({ file, name, place }) {
  const placeFile = relative(place.file);
  return { file: relative(file), name, placeFile, line: place.line, at: clock.now() };
}

watchCompilers();
const resources = plan.survey || plan.delays.size > 0 ? watchResources() : undefined;
if (plan.survey) require('./held.cjs').watchHeld();

/** @type {WeakMap<Test, number>} */
const startTimes = new WeakMap();

watchRunners({
  only: plan.files.length > 0 ? plan.files.map((file) => ({ file })) : undefined,
  userPlace() {
    scopes.noteRunner();
    return userPlace();
  },
  started(test) {
    report({ event: 'started', ...fieldsOf(test) });
    startTimes.set(test, clock.now());
    scopes.enter(test);
    resources?.testStarted();
  },
  ended(test, outcome, failure) {
    resources?.testEnded();
    scopes.leave(test);
    const ms = clock.now() - (startTimes.get(test) ?? 0);
    report({ event: 'ended', ...fieldsOf(test), outcome, ms, ...failure });
  },
  failedOutside(test, failure) {
    report({ event: 'failedOutside', ...fieldsOf(test), ...failure });
  },
});
