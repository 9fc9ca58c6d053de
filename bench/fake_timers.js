'use strict';
// Runs workload.js on @sinonjs/fake-timers, which tools/bench puts on NODE_PATH.

const library = '@sinonjs/fake-timers';
const clock = require(library).install({
  toFake: ['setTimeout', 'setImmediate'],
  loopLimit: Infinity,
});

require('./workload.js');
clock.runAllAsync();
