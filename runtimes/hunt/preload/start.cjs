// Loaded with --require into every Node process and worker of a run of `hunt`, or of `exec` with a
// token. It leaves a Node that is too old alone, so any Node must be able to run this file.
'use strict';
const { appendFileSync } = require('fs');

const OLDEST = 18;
const steered = parseInt(process.versions.node, 10) >= OLDEST;
// For RunFolder::WhyNotSteered.
appendFileSync(
  `${__dirname}/../../../${steered ? 'steered' : 'not-steered'}`,
  steered ? '' : `it ran Node ${process.versions.node}, and ${OLDEST} or later is needed\n`,
);
if (steered) require('./watch.cjs');
