// A timer can stop code that never ends and never reads a clock.
'use strict';

const assert = require('assert');
const vm = require('vm');
const { check } = require('../helpers.cjs');

check(async () => {
  assert.throws(() => vm.runInThisContext('for (;;);', { timeout: 30 }), /timed out/);
});
