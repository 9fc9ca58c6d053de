import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

interface Stored<Value> {
  value: Value;
  since: number;
}

class Cache<Value> {
  private stored?: Stored<Value>;

  constructor(
    private readonly lifetime: number,
    private readonly now: () => number = Date.now,
  ) {}

  set(value: Value): void {
    this.stored = { value, since: this.now() };
  }

  get(): Value | undefined {
    const { stored } = this;
    return stored && this.now() - stored.since < this.lifetime ? stored.value : undefined;
  }
}

// The entry has 100 - 60 ms left.
test('entry is still fresh', async () => {
  const cache = new Cache<string>(100);
  cache.set('value');
  // Delay "entry is still fresh": callback or start, 40 ms
  await sleep(60);
  assert.equal(cache.get(), 'value');
});

test('entry is still fresh, fixed', async () => {
  let now = 0;
  const cache = new Cache<string>(100, () => now);
  cache.set('value');
  now += await sleep(60, 60);
  assert.equal(cache.get(), 'value');
});
