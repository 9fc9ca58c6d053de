const { describe, it } = require('./api.cjs');

const kind = process.env.ADAPTER_RUNNER;
const options = kind === 'vitest' ? [{ retry: 1 }] : [];
let attempts = 0;

describe('retries', function () {
  if (kind === 'mocha') this.retries(1);
  if (kind === 'jest') jest.retryTimes(1); // eslint-disable-line no-undef
  it('recovers', ...options, () => {
    if (++attempts === 1) throw new Error('first attempt');
  });
  it('never does', ...options, () => Promise.reject(new Error('every attempt')));
});
