// From node16.
const assert = require('assert');
const thrower = () => { throw Object.assign(new TypeError('bad thing'), { code: 'E' }); };
const attempts = [
  () => assert(1), () => assert.ok(0, 'mine'), () => assert.equal(1, '1'), () => assert.equal(1, 2),
  () => assert.strictEqual(1, 2), () => assert.strictEqual(1, 2, new RangeError('own')), () => assert.notStrictEqual(1, 1),
  () => assert.deepEqual({ a: [1] }, { a: ['1'] }), () => assert.strict.equal(1, '1'), () => assert.notDeepStrictEqual([1], [1]),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2, 3] }, { a: 1, b: [1, 4, 3] }), () => assert.fail(), () => assert.fail('why'),
  () => assert.throws(thrower, TypeError), () => assert.throws(thrower, RangeError), () => assert.throws(thrower, /other/),
  () => assert.throws(thrower, { code: 'E', message: /bad/ }), () => assert.throws(thrower, (error) => error.code === 'E'),
  () => assert.throws(thrower, () => false), () => assert.throws(() => {}), () => assert.throws(() => {}, TypeError, 'note'),
  () => assert.doesNotThrow(thrower), () => assert.match('abc', /d/), () => assert.doesNotMatch('abc', /d/),
  () => assert.ifError(null), () => assert.ifError(new Error('oops')), () => assert.strictEqual(1),
];
for (const attempt of attempts) {
  try {
    attempt();
    console.log('passed');
  } catch (error) {
    console.log(error.name, error.code, error.operator, JSON.stringify(error.message));
  }
}
try { assert.throws(thrower, { code: 'F' }); } catch (error) { console.log(error instanceof assert.AssertionError); }
