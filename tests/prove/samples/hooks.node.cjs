const { after, afterEach, before, beforeEach, describe, it, test } = require('node:test');
const { failing, plain, step, turn, waiting } = require('./steps.cjs');

before(waiting('root before'));
before(plain('second root before'));
beforeEach(plain('root beforeEach'));
afterEach(plain('root afterEach'));
after(waiting('root after'));

describe('outer', () => {
  before(waiting('before'));
  beforeEach((t, done) => (step(`beforeEach of ${t.name}`), setImmediate(done)));
  afterEach(waiting('afterEach'));
  after(plain('after'));
  it('one', plain('one'));
  it.skip('skipped', plain('skipped'));
  describe('inner', () => {
    afterEach(plain('inner afterEach'));
    it('two', async (t) => {
      t.after(plain('own after'));
      t.afterEach(plain('own afterEach'));
      await t.test('below', plain('below'));
    });
  });
  it('fails', failing('fails'));
});
describe('broken before', () => {
  before(failing('broken before'));
  after(plain('after all the same'));
  it('never', plain('never'));
});
describe('broken beforeEach', () => {
  beforeEach(failing('broken beforeEach'));
  afterEach(plain('afterEach all the same'));
  it('never', plain('never'));
});
describe('broken afterEach', () => {
  afterEach(failing('broken afterEach'));
  it('runs', plain('runs'));
});
test('plans', (t) => {
  t.plan(2);
  t.assert.ok(true);
});
test('keeps its plan', { plan: 1, timeout: 600_000 }, (t) => t.assert.strictEqual(1, 1));
test('leaves a throw behind', () => void setImmediate(failing('stray')));
test('is not to blame', () => turn().then(turn).then(turn).then(turn));
step('last line');
