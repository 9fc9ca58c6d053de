/* global after, afterEach, before, beforeEach, describe, it */
const { failing, plain, step, turn, waiting } = require('./steps.cjs');

before(waiting('root before'));
beforeEach(plain('root beforeEach'));
afterEach(function () {
  step(`root afterEach of ${this.currentTest.title}, ${this.currentTest.state}`);
});
after(plain('root after'));

describe('outer', function () {
  this.timeout(600_000);
  before('named', waiting('before'));
  before(plain('second before'));
  beforeEach((done) => setImmediate(() => (done(), step('after done'))));
  afterEach(waiting('afterEach'));
  after(plain('after'));
  describe('inner', () => {
    beforeEach(function () {
      this.shared = 'shared';
    });
    it('two', function () {
      step(`${this.shared} ${this.timeout()} ${this.test.fullTitle()}`);
    });
  });
  it('one', plain('one'));
  it('pending');
  it.skip('skipped', plain('skipped'));
  it('waiting', waiting('waiting'));
  it('throws', failing('throws'));
  it('rejects', () => turn().then(failing('rejects')));
  it('throws later', (done) => void setImmediate(failing('later'), done));
  it('drops a rejection', async () => void (turn().then(failing('aside')), await turn().then(turn)));
  it('skips itself', function () {
    this.skip();
  });
  let tries = 0;
  it('is tried again', function () {
    this.retries(2);
    (++tries < 3 ? failing : plain)(`try ${tries}`)();
  });
});
describe('empty', () => before(plain('never')));
describe.skip('skipped suite', () => it('never', plain('never')));
describe('skipping before', () => {
  before(function () {
    this.skip();
  });
  after(plain('after skipping'));
  it('never', plain('never'));
});
describe('broken before', () => {
  before(failing('broken before'));
  after(plain('after all the same'));
  it('never', plain('never'));
});
describe('broken beforeEach', () => {
  beforeEach(failing('broken beforeEach'));
  afterEach(plain('afterEach all the same'));
  describe('inner', () => it('never', plain('never')));
  describe('next', () => it('never', plain('never')));
});
describe('broken afterEach', () => {
  afterEach(failing('broken afterEach'));
  it('runs', plain('runs'));
  it('never', plain('never'));
});
it('at the root', plain('at the root'));
