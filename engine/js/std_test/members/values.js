// Values for a parameter that takes anything, as functions that make them.
'use strict';

const PRIMITIVES = [
  () => undefined,
  () => null,
  () => true,
  () => 0,
  () => -0,
  () => 2,
  () => -1.5,
  () => NaN,
  () => 1e21,
  () => '',
  () => '2',
  () => 'a b',
  () => `it's "é"\n\u0001`,
  () => '%s and %d, %i %f%%',
  () => '%j %O %c %s',
  () => Symbol('s'),
];

const ORDINARY = [
  () => ({}),
  () => [],
  () => ({ a: 1, 'b-c': [2, 'x'], d: { e: { f: { g: 1 } } } }),
  () => [1, [2, [3, [4]]], { a: undefined }],
  () => Array.from({ length: 120 }, (_, index) => index * 3),
  () => Array.from({ length: 9 }, (_, index) => ({ id: index, name: `job ${index}` })),
  () => Object.assign(new Array(3), { 1: 'a', extra: true }),
  () => Object.assign(Object.create(null), { a: 1 }),
  () => ({ [Symbol('k')]: 1, text: `${'long '.repeat(18)}\nline` }),
  () => ({
    get a() {
      return 1;
    },
  }),
  () => ({ toString: () => 'own text', valueOf: () => 7 }),
  () => ({ [Symbol.for('nodejs.util.inspect.custom')]: () => 'own look' }),
  () => {
    const cycle = { list: [] };
    cycle.list.push(cycle);
    return cycle;
  },
  () => Object.assign(new (class Job {})(), { id: 1 }),
  () => new (class Jobs extends Map {})([[1, 2]]),
  () => new Map([['a', { b: 1 }]]),
  () => new Set([1, 'a']),
  () => new WeakMap(),
  () => new Map([[1, 2]]).keys(),
  () => new Date(0),
  () => new Date(NaN),
  () => /a+/gi,
  () => Object('ab'),
  () => Object(1),
  () => Object.assign(new RangeError('wrong'), { stack: '', code: 'E1' }),
  () => Promise.resolve(1),
  () => new Promise(() => {}),
  () => function named() {},
  () => () => {},
  () => async function later() {},
  () => class Job extends Map {},
  () => (function* steps() {})(),
  () =>
    (function () {
      return arguments;
    })(1),
  () => Buffer.from('key'),
  () => new Uint16Array([1, 2]),
  () => new ArrayBuffer(2),
  () => new Proxy({ a: 1 }, {}),
];

module.exports = { ORDINARY, PRIMITIVES };
