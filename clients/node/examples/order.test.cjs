const assert = require('node:assert');
const { test } = require('node:test');
const { connect } = require('tickwise');

test('ticks come before promise jobs', async (t) => {
  const client = await connect();
  t.after(() => client.close());
  const lines = await client.assertSingleOrder(`
    Promise.resolve().then(() => console.log('job'));
    process.nextTick(() => console.log('tick'));
  `);
  assert.deepStrictEqual(lines, ['tick', 'job']);
});
