// From node12.
// The console's own methods, and errors as V8 shapes them.
console.log();
console.log('a', 1, -0, 'b', 2.5, null, [1]);
console.log('%s of %d%%', 'one', 2, 'more');
console.log('100%');
console.group('group');
console.info('two\nlines');
console.count();
console.count();
console.groupEnd();
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: 0 });
class Custom extends TypeError {
  constructor() {
    super('custom');
    Error.captureStackTrace(this, Custom);
  }
}
const error = new Custom();
console.log(error.stack.split('\n')[0], error instanceof Error, Object.keys(error), RangeError('x').name);
try {
  (function deep() {
    deep();
  })();
} catch (overflow) {
  console.log(overflow instanceof RangeError, overflow.name);
}
console.log(new Date(0), typeof Date(), new Date() instanceof Date, require.main === module, this === exports);
