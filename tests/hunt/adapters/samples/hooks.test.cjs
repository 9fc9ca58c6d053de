const { afterAll, afterEach, beforeAll, beforeEach, describe, it, mark } = require('./api.cjs');

const fail = () => Promise.reject(new Error('no database'));

describe('order', () => {
  beforeEach(() => mark('beforeEach'));
  afterEach(() => mark('afterEach'));
  afterAll(() => mark('afterAll'));
  it('test', () => mark('body'));
});
describe('bad beforeEach', () => {
  beforeEach(fail);
  it('test', () => {});
});
describe('bad afterEach', () => {
  afterEach(fail);
  it('test', () => {});
});
describe('bad beforeAll', () => {
  beforeAll(fail);
  it('test', () => {});
});
describe('bad afterAll', () => {
  afterAll(fail);
  it('test', () => {});
});
