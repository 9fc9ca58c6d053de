// Lets one sample run under all four runners.
const fs = require('node:fs');

const api = globalThis.describe ? globalThis : require('node:test');
const kind = process.env.ADAPTER_RUNNER;

module.exports = {
  // Mocha makes these anew for each file.
  describe: (...args) => api.describe(...args),
  it: Object.assign((...args) => api.it(...args), { skip: api.it.skip }),
  beforeAll: api.beforeAll ?? api.before,
  afterAll: api.afterAll ?? api.after,
  beforeEach: api.beforeEach,
  afterEach: api.afterEach,
  itWithin(ms, name, body) {
    if (kind === 'mocha') api.it(name, body).timeout(ms);
    else if (kind === 'node:test') api.it(name, { timeout: ms }, body);
    else api.it(name, body, ms);
  },
  mark(name) {
    fs.appendFileSync(process.env.ADAPTER_LOG, JSON.stringify({ event: 'mark', name }) + '\n');
  },
};
