const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { describe, it } = require('mocha');

function debounce(action, ms) {
  let timer;
  return (value) => {
    clearTimeout(timer);
    timer = setTimeout(action, ms, value);
  };
}

describe('timers', () => {
  // The first call goes through if the sleep ends after it, by starting 50 - 20 ms late.
  it('debounce drops the first call', async () => {
    let save;
    const saved = new Promise((resolve) => (save = debounce(resolve, 50)));
    save('first');
    // Delay "debounce drops the first call": start, 30 ms
    await sleep(20);
    save('second');
    assert.equal(await saved, 'second');
  });

  it('debounce drops the first call, fixed', async () => {
    let save;
    const saved = new Promise((resolve) => (save = debounce(resolve, 50)));
    save('first');
    save('second');
    assert.equal(await saved, 'second');
  });

  // An interval never catches up, and its third tick is 68 - 60 ms before the end.
  it('interval ticks three times', async () => {
    let ticks = 0;
    const over = sleep(68);
    // Delay "interval ticks three times": callback or start, 8 ms
    const interval = setInterval(() => ticks++, 20);
    await over;
    clearInterval(interval);
    assert.equal(ticks, 3);
  });

  it('interval ticks three times, fixed', async () => {
    let ticks = 0;
    let interval;
    await new Promise((resolve) => (interval = setInterval(() => ++ticks === 3 && resolve(), 20)));
    clearInterval(interval);
    await sleep(30);
    assert.equal(ticks, 3);
  });
});
