/* global afterEach, beforeEach, describe, it */
const assert = require('node:assert');
const { setTimeout: sleep } = require('node:timers/promises');

function debounce(action, ms) {
  let timer;
  return (value) => {
    clearTimeout(timer);
    timer = setTimeout(action, ms, value);
  };
}

describe('debounce', function () {
  beforeEach(function () {
    this.saved = new Promise((resolve) => (this.save = debounce(resolve, 50)));
  });

  // The first call goes through if the sleep starts 50 - 20 ms late.
  it('drops the first call', async function () {
    this.save('first');
    await sleep(20);
    this.save('second');
    assert.strictEqual(await this.saved, 'second'); // Fails with 30 ms
  });

  it('drops the first call, fixed', async function () {
    this.save('first');
    this.save('second');
    assert.strictEqual(await this.saved, 'second');
  });
});

describe('heartbeat', () => {
  let interval;
  afterEach(() => clearInterval(interval));

  // An interval never catches up, and its third beat is 68 - 60 ms before the end.
  it('beats three times', (done) => {
    let beats = 0;
    setTimeout(() => {
      assert.strictEqual(beats, 3); // Fails with 8 ms
      done();
    }, 68);
    interval = setInterval(() => beats++, 20);
  });

  it('beats three times, fixed', (done) => {
    let beats = 0;
    interval = setInterval(() => {
      if (++beats < 3) return;
      clearInterval(interval);
      done();
    }, 20);
  });
});

describe('a slow start', () => {
  const start = () => sleep(40);

  // Mocha fails a test that takes more than its limit.
  it('is in time', start).timeout(50); // Fails with 11 ms

  it('is in time, fixed', start);
});
