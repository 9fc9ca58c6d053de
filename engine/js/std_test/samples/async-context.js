// From node18.
const { AsyncLocalStorage, AsyncResource } = require('async_hooks');
const EventEmitter = require('events');
const fs = require('fs');
const { setTimeout: sleep } = require('timers/promises');

const [one, two] = [new AsyncLocalStorage(), new AsyncLocalStorage()];
const note = (where) => console.log(where, one.getStore(), two.getStore());
const within = (store, action) => one.run(store, action);

async function* numbers() {
  note('generator starts');
  await null;
  yield 1;
  note('generator resumes');
}

async function main() {
  let release;
  const gate = within('maker', () => new Promise((resolve) => (release = resolve)));
  within('then', () => gate.then(() => note('handler')));
  within('await', async () => (await gate, note('continuation')));
  within('caught', async () => {
    try {
      await gate.then(() => Promise.reject(new Error('no')));
    } catch {
      note('catch');
    } finally {
      note('finally');
    }
  });
  within('all', () => Promise.all([gate]).finally(() => note('all')));
  within('releaser', release);
  within('thenable', async () => await { then: (resolve) => (note('then'), resolve()) });
  let adopt;
  within('promise', () => new Promise((resolve) => (adopt = resolve)));
  within('adopter', () => adopt({ then: () => note('adopted') }));
  within('queues', () => {
    process.nextTick(note, 'tick');
    queueMicrotask(() => note('microtask'));
    two.run('inner', () => setImmediate(note, 'immediate'));
    note('after inner');
  });
  note('outside');
  await new Promise(setImmediate);

  await within('file', () => new Promise((done) => fs.stat('/', () => done(note('stat')))));
  await within('sleep', async () => (await sleep(1), note('slept')));
  let fired;
  const timer = within('timer', () => setTimeout(() => fired(note('timeout')), 1));
  within('early refresh', () => timer.refresh());
  await new Promise((done) => (fired = done));
  await new Promise(setImmediate);
  within('late refresh', () => timer.refresh());
  await new Promise((done) => (fired = done));

  const steps = within('creator', numbers);
  await within('first', () => steps.next());
  await within('second', () => steps.next());

  const emitter = new EventEmitter();
  within('listener', () => {
    emitter.on('a', () => note('plain listener'));
    emitter.on('a', AsyncResource.bind(note));
  });
  within('emitter', () => emitter.emit('a', 'bound listener'));
  within('resource', () => new AsyncResource('task')).runInAsyncScope(setImmediate, null, note, 'scope');
  within('snapshot', AsyncLocalStorage.snapshot)(note, 'snapshot');
}
main();
