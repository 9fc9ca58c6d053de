const assert = require('node:assert');
const { describe, it, itWithin } = require('./api.cjs');

it('passes', () => {});
describe('outer', () => {
  describe('inner', () => {
    it('fails', () => assert.strictEqual('running', 'done'));
  });
  it('twin', () => {});
  it('twin', () => Promise.reject(new TypeError('two\n\x1b[31mlines\x1b[0m')));
  it.skip('is skipped', () => {});
  itWithin(20, 'is slow', () => new Promise((resolve) => setTimeout(resolve, 200)));
});
