'use strict';
// The JavaScript form of the engine's benchmarks, for Node, fake-timers and `tickwise run`.

const DELAYS = 1000;

/** @type {Record<string, (count: number, done: () => void) => void>} */
const workloads = {
  timers(count, done) {
    let left = count;
    const fire = () => {
      if (--left === 0) done();
    };
    for (let i = 0; i < count; i++) setTimeout(fire, 1 + (i % DELAYS));
  },
  immediates(count, done) {
    let left = count;
    setImmediate(function next() {
      if (--left === 0) done();
      else setImmediate(next);
    });
  },
};

const [name, count] = process.argv.slice(2);
// A run that ends early fails.
process.exitCode = 1;
workloads[name](Number(count), () => (process.exitCode = 0));
