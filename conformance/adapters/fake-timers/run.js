// Runs a script with its timers and immediates on @sinonjs/fake-timers: node run.js SCRIPT
// Date, hrtime and performance stay real, because a busy-wait on a faked clock never ends.
'use strict';

const path = require('node:path');
const { pathToFileURL } = require('node:url');
const FakeTimers = require('@sinonjs/fake-timers');

// The harness names a testee by process.release, and treats only "node" as a real Node.
const { version } = require('@sinonjs/fake-timers/package.json');
Object.defineProperty(process, 'release', { value: { name: 'fake-timers', version } });

const realSetImmediate = setImmediate;
const clock = FakeTimers.install({
  toFake: [
    'setTimeout',
    'clearTimeout',
    'setInterval',
    'clearInterval',
    'setImmediate',
    'clearImmediate',
  ],
});

let driving = false;

/**
 * Fires one timer in each real turn, as `runAllAsync` does, but lets a throw reach the process.
 * @returns {void}
 */
function drive() {
  if (driving) return;
  driving = true;
  realSetImmediate(() => {
    driving = false;
    if (clock.countTimers() === 0) return;
    drive();
    clock.next();
  });
}

// Real I/O can start a timer after the fake ones have run out.
for (const name of /** @type {const} */ (['setTimeout', 'setInterval', 'setImmediate'])) {
  clock[name] = new Proxy(clock[name], {
    apply(schedule, self, parameters) {
      drive();
      return Reflect.apply(schedule, self, parameters);
    },
  });
}

const script = path.resolve(process.argv[2]);
if (script.endsWith('.mjs')) {
  import(pathToFileURL(script).href);
} else {
  require(script);
}
