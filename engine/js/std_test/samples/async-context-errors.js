// From node18.
const storage = new (require('async_hooks').AsyncLocalStorage)();
const note = (error) => console.log(error.message, storage.getStore());
const fail = (message) => () => {
  throw new Error(message);
};
process.on('uncaughtException', note).on('unhandledRejection', note);

storage.run('a', () => process.nextTick(fail('tick')));
storage.run('b', () => setImmediate(fail('immediate')));
storage.run('c', () => setImmediate(() => storage.run('inner', fail('nested'))));
storage.run('d', () => setImmediate(() => Promise.resolve().then(fail('rejected'))));
setImmediate(fail('outside'));
