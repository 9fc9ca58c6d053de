// From node8.
// Rejections, uncaught errors, warnings and exit, as listeners see them.
process.on('warning', (warning) => console.log('warning', warning.name, warning.code, warning.message));
process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', origin));
process.on('uncaughtException', (error, origin) => console.log('uncaught', error.message, origin));
process.on('unhandledRejection', (reason) => console.log('unhandled', reason));
process.on('rejectionHandled', () => console.log('handled'));
process.once('beforeExit', (code) => {
  console.log('beforeExit', code);
  process.exitCode = 4;
});
process.on('exit', (code) => {
  console.log('exit', code, process.exitCode);
  process.exitCode = 0;
});
process.emitWarning('careful', { type: 'CustomWarning', code: 'W1' });
const late = Promise.reject(1);
Promise.reject(2).then(() => {});
Promise.reject(3).catch(() => {});
process.stdout.write('written\n', () => console.log('callback'));
setImmediate(() => {
  late.catch(() => console.log('catch'));
  process.nextTick(() => console.log('tick'));
  setImmediate(() => {
    throw new Error('thrown');
  });
});
