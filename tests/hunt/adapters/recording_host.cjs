// A preload that gives the adapters a host of its own, which logs each call as a line of JSON.
'use strict';
const fs = require('node:fs');
const { isRunnerCode, watchRunners } = require('../../../runtimes/hunt/preload/runners/index.cjs');

const { ADAPTER_LOG, ADAPTER_ONLY } = process.env;

function userPlace() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 30 });
  const frames = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const frame = frames.find(
    (f) => /\.test\./.test(f.getFileName()) && !isRunnerCode(f.getFileName()),
  );
  return frame && { file: frame.getFileName(), line: frame.getLineNumber() };
}

const log = (event, test, failure) =>
  fs.appendFileSync(ADAPTER_LOG, JSON.stringify({ event, ...test, ...failure }) + '\n');

watchRunners({
  userPlace,
  started: (test) => log('started', test),
  ended: (test, outcome, failure) => log(outcome, test, failure),
  failedOutside: (test, failure) => log('outside', test, failure),
  only: ADAPTER_ONLY && JSON.parse(ADAPTER_ONLY),
});
