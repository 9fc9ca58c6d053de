// From node8.
const { inspect } = require('util');
console.log(1, -0, 'text', true, null, undefined, Symbol('s'), NaN);
console.log([1, 'two', [3, [4, [5, [6]]]]], [], {}, [[]], [{}]);
console.log({ a: 1, 'b-c': 2, 3: 'x', nested: { deep: { deeper: { deepest: 1 } } } });
console.log({ text: 'a\nb\tc\\', quote: "it's", both: `'"`, all: '\'"`', control: '\x01' });
console.log({ first: 'a'.repeat(30), second: 'b'.repeat(30), inner: { third: 'c'.repeat(40), fourth: 'd'.repeat(40) } });
console.log([{ id: 1, name: 'one', tags: ['x', 'y'] }, { id: 2, name: 'two', tags: [] }, { id: 3, name: 'three' }]);
console.log([1, , , 4], new Array(5), Object.assign([1], { extra: true }));
console.log(new Map([['k', { v: 1 }], [2, 3]]), new Set([1, 'a']), new Map(), new Set());
console.log(new Date(0), /a+/gi, new Number(1), new String('s'), new Boolean(false));
console.log(function named() {}, () => {}, class Shape {}, async function later() {}, function* each() {});
class Point { constructor() { this.x = 1; this.y = 2; } }
console.log(new Point(), [new Point()], { a: { b: { c: new Point() } } }, Object.create(null));
console.log({ get a() { return 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} }, { [Symbol('key')]: 1 });
const cycle = { name: 'cycle' };
cycle.self = cycle;
console.log(cycle);
console.log(Promise.resolve(4), new Promise(() => {}), new Uint8Array([1, 2]));
console.log(inspect('text'), inspect({ a: { b: { c: { d: 1 } } } }, { depth: null }), inspect({ a: { b: 1 } }, false, 0));
console.log(Array.from({ length: 30 }, (_, i) => i * i));
console.log(new Set([[1, 2, 3, 4, 5, 6, 7]]), new Map([['key', { first: 'a'.repeat(40), second: 'b'.repeat(40) }]]));
console.log('%c styled', 'css');
