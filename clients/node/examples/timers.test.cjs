const assert = require('node:assert');
const { test } = require('node:test');
const debounce = require('lodash/debounce');
const { onLoop, withLoop } = require('tickwise');

async function retry(request, delayMs = 100) {
  try {
    return await request();
  } catch {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    return retry(request, delayMs * 2);
  }
}

const backsOff = onLoop(async () => {
  const start = Date.now();
  const attempts = [];
  await retry(async () => {
    if (attempts.push(Date.now() - start) < 4) throw new Error('busy');
  });
  assert.deepStrictEqual(attempts, [0, 100, 300, 700]);
});
test('a retry backs off', backsOff);

const savesOnce = withLoop(async (loop) => {
  const saved = [];
  const save = debounce((text) => saved.push(text), 100);
  save('a');
  await loop.advance(60);
  save('ab');
  await loop.advance(99);
  assert.deepStrictEqual(saved, []);
  await loop.advance(1);
  assert.deepStrictEqual(saved, ['ab']);
});
test('a debounce saves once, 100 ms after the last call', savesOnce);
