// The same tests for Jest and for Vitest, whose `test` and `expect` are globals here.
/* global test, expect */
const { everySchedule, onLoop, withLoop } = require('tickwise');

const realSetTimeout = setTimeout;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test(
  'withLoop',
  withLoop(async (loop) => {
    const fired = [];
    setTimeout(() => fired.push(Date.now() - start), 3_600_000);
    const start = Date.now();
    await loop.advance(3_600_000);
    expect(fired).toEqual([3_600_000]);
  }),
);

test(
  'onLoop',
  onLoop(async (loop) => {
    const order = [];
    await new Promise((resolve) => {
      setTimeout(() => {
        setImmediate(resolve);
        Promise.resolve().then(() => order.push('promise'));
        loop.nextTick(() => order.push('tick'));
      }, 3_600_000);
    });
    expect([order, new Date(0) instanceof Date]).toEqual([['tick', 'promise'], true]);
  }),
);

test('everySchedule', async () => {
  const racy = async () => {
    const winner = await Promise.race([sleep(2).then(() => 2), sleep(1).then(() => 1)]);
    expect(winner).toBe(1);
  };
  await expect(everySchedule(racy, { timeLimitMs: 60_000 })()).rejects.toThrow(/witness/);
});

test('the globals are back', () => expect(setTimeout).toBe(realSetTimeout));
