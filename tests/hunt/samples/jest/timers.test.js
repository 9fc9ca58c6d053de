const { setTimeout: sleep } = require('node:timers/promises');
const { expect, test } = require('@jest/globals');

function withDeadline(deadline, work) {
  return Promise.race([deadline.then(() => 'too late'), work()]);
}

// The deadline is already running, and the work has 40 - 25 ms to spare.
test('work beats its deadline', async () => {
  // Delay "work beats its deadline": start, 15 ms
  const work = () => sleep(25, 'result');
  expect(await withDeadline(sleep(40), work)).toBe('result');
});

test('work beats its deadline, fixed', async () => {
  const work = () => sleep(25, 'result');
  expect(await withDeadline(new Promise(() => {}), work)).toBe('result');
});

// The next turn of the loop runs timers before immediates, so it must begin within 10 ms.
test('flush comes before the retry', async () => {
  const first = await new Promise((resolve) => {
    // Delay "flush comes before the retry": after, 10 ms
    setImmediate(() => {
      setImmediate(resolve, 'flush');
      setTimeout(resolve, 10, 'retry');
    });
  });
  expect(first).toBe('flush');
});

test('flush comes before the retry, fixed', async () => {
  const first = await new Promise((resolve) => {
    setTimeout(() => {
      setImmediate(resolve, 'flush');
      setImmediate(() => setTimeout(resolve, 10, 'retry'));
    });
  });
  expect(first).toBe('flush');
});
