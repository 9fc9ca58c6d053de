// From node16.
// The jobs between an abort or a timer and its promise.
const timers = require('timers/promises');
const { promisify } = require('util');
function ruler(name) {
  let chain = Promise.resolve();
  for (let job = 1; job <= 8; job++) chain = chain.then(() => console.log(name, job));
}
(async () => {
  const controller = new AbortController();
  const { signal } = controller;
  timers.setTimeout(500, 'x', { signal }).catch((error) => console.log('timeout', error.name, error.code));
  timers.setImmediate('x', { signal }).catch((error) => console.log('immediate', error.name));
  timers.setInterval(500, 'x', { signal }).next().catch((error) => console.log('interval', error.name));
  controller.abort();
  ruler('aborted');
  timers.setTimeout(1, 'x', { signal }).catch(() => console.log('already aborted'));
  console.log(await promisify(setTimeout)(2, 'value'), await promisify(setImmediate)('value'));
  for await (const value of timers.setInterval(1, 'tick')) {
    console.log(value);
    break;
  }
})();
