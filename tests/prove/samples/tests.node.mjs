import { describe, it, test } from 'node:test';
import steps from './steps.cjs';

const { failing, plain, step, turn, waiting } = steps;

test('plain', plain('plain'));
test('waiting', waiting('waiting'));
test('callback', (t, done) => setImmediate(() => (done(), step('after done'))));
test('callback fails', (t, done) => done(new Error('no')));
test('throws', failing('throws'));
test('rejects', () => turn().then(failing('rejects')));
test.skip('skipped', plain('skipped'));
test('todo', { todo: true }, failing('todo'));
test('skips itself', (t) => t.skip());
test('subtests', async (t) => {
  await t.test('first', plain('first'));
  step('between');
  await t.test('second', waiting('second'));
  await t.test('third', failing('third'));
});
test('throws later', () => new Promise(() => setImmediate(failing('later'))));
test('rejects aside', () => new Promise(() => turn().then(failing('aside'))));
describe('suite', () => {
  step('build');
  it('one', plain('one'));
  describe('inner', () => it('two', waiting('two')));
  it('three', plain('three'));
});
test('mocks', (t) => {
  const counter = { add: (a, b) => a + b };
  const add = t.mock.method(counter, 'add');
  const twice = t.mock.fn((n) => 2 * n);
  twice.mock.mockImplementationOnce(() => 0);
  console.log('@', counter.add(1, 2), twice(3), twice(4), twice.mock.callCount(), twice.length);
  console.log('@', add.mock.calls[0].arguments, add.mock.calls[0].this === counter);
  t.mock.restoreAll();
  console.log('@', counter.add.mock, twice.mock.calls[1].result, t.name);
});
