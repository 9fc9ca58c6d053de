// From node16.
const { inspect, format } = require('util');
class List extends Array {}
class Table extends Map {}
class Tagged { get [Symbol.toStringTag]() { return 'tag'; } }
console.log(List.from([1]), new Table([[1, 2]]), new Tagged(), List, 10n, Object(Symbol('s')));
console.log(new WeakSet(), new WeakMap(), (function* () {})(), new Date(NaN), new Proxy({ a: 1 }, {}) instanceof Object);
console.log(new ArrayBuffer(2), new Float64Array(0), (function () { return arguments; })(1, 2));
console.log(Object.assign(() => {}, { a: 1 }), Object.assign(Object.create(null), { a: 1 }), Object.create({ a: 1 }));
console.log({ inner: { [inspect.custom]: (depth) => `depth ${depth}` } }, { [inspect.custom]: () => ({ other: 1 }) });
const rejected = Promise.reject(3);
rejected.catch(() => {});
console.log(rejected);
const bare = (error) => Object.assign(error, { stack: '' });
console.log(bare(new RangeError('bad')), [bare(new Error('inside'))]);
console.log(bare(Object.assign(new Error('coded'), { code: 'E' })), bare(new Error('outer', { cause: 1 })));
class ParseError extends Error {}
console.log(inspect(new ParseError('oops')).split('\n')[0]);
console.log(format('%s %s %s %s %s', 'a', 1n, -0, { a: { b: 1 } }, { toString: () => 'own' }), format('%s', [1, [2]], null));
console.log(format('%d %i %f %d', '0x10', '3.9px', '1.5e3', {}), format('%j %O', { a: [1] }, new Set([1])));
console.log(format('%o', [1]), format('100%% %c%s %s', 'css', 'x'), format('%%'), format('%z', 1), format(1, '%s', 2));
