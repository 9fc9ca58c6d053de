const { execFileSync } = require('node:child_process');
const { test } = require('node:test');

test('parent', async (t) => {
  await t.test('good', () => {});
  await t.test('bad', () => Promise.reject(new Error('wrong')));
});
test('to do', { todo: true }, () => Promise.reject(new Error('not yet')));
test('skips itself', (t) => t.skip());
test('starts a runner', () => {
  execFileSync(process.execPath, ['-e', `require('node:test')('not ours', () => {})`]);
});
