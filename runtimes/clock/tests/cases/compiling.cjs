// V8 reads the clock for each function that it compiles, which is no busy-wait.
'use strict';

const assert = require('assert');
const { check, measure } = require('../helpers.cjs');

const source = Array.from(
  { length: 5000 },
  (_, index) => `function f${index}() { return ${index}; } f${index}();`,
).join('\n');

check(async () => {
  assert.equal(await measure(new Function(source)), 0);
});
