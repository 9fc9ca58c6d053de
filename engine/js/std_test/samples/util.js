// From node18.
const util = require('util');
const { types } = util;
const values = [new Date(0), /x/, new Map(), new Set(), Promise.resolve(), new Error(), async () => {}, new Uint8Array(1),
  new DataView(new ArrayBuffer(1)), Object(1), Object.create(Map.prototype), 1];
const names = ['isDate', 'isRegExp', 'isMap', 'isSet', 'isPromise', 'isNativeError', 'isAsyncFunction', 'isTypedArray',
  'isArrayBufferView', 'isBoxedPrimitive'];
for (const name of names) console.log(name, values.map((value) => +types[name](value)).join(''));
const cycle = () => { const a = { list: [] }; a.list.push(a); return a; };
const pairs = [[1, '1'], [NaN, NaN], [0, -0], [[1, , 3], [1, undefined, 3]], [{ a: 1, b: 2 }, { b: 2, a: 1 }],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])], [new Map([[1, { a: 1 }]]), new Map([[1, { a: 2 }]])],
  [new Date(1), new Date(2)], [/a/g, /a/], [new Error('a'), new Error('b')], [Object.create(null), {}],
  [cycle(), cycle()], [Buffer.from('a'), Buffer.from('a')], [Buffer.from('a'), new Uint8Array([97])],
  [{ [Symbol.for('s')]: 1 }, {}], [Object(1), Object(2)], [[], {}], [new Proxy([1], {}), [1]]];
console.log(pairs.map(([a, b]) => +util.isDeepStrictEqual(a, b)).join(''));
function Base() {}
function Derived() {}
util.inherits(Derived, Base);
console.log(new Derived() instanceof Base, Derived.super_ === Base);
for (const bad of [undefined, 1, 'text', 'x'.repeat(40), {}, [], Symbol('s'), 2n]) {
  try { util.promisify(bad); } catch (error) { console.log(String(error)); }
}
util.promisify((a, done) => done(null, a + 1))(1).then((value) => console.log('promisified', value));
util.promisify((done) => done('no'))().catch((error) => console.log('rejected', error));
util.callbackify(async () => 1)((error, value) => console.log('callbackified', error, value));
util.callbackify(() => Promise.reject(null))((error) => console.log(error.code, error.reason));
Promise.resolve().then(() => console.log('job 1')).then(() => console.log('job 2'));
process.nextTick(() => console.log('tick'));
