import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { beforeEach, describe, it, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startJob } from './job.cjs';

// Two steps of 30 ms leave 20 of the 80.
test('job finishes', async () => {
  const job = startJob();
  await sleep(80);
  assert.equal(job.state, 'done'); // Fails with 20 ms
});

test('job finishes, fixed', async () => {
  let job;
  await new Promise((resolve) => (job = startJob(resolve)));
  assert.equal(job.state, 'done');
});

// Nothing orders the two.
test('reads end in order', async () => {
  const order = [];
  const first = stat(new URL('job.cjs', import.meta.url)).then(() => order.push('stat'));
  const second = readFile(new URL('job.cjs', import.meta.url)).then(() => order.push('read'));
  await Promise.all([first, second]);
  assert.deepEqual(order, ['stat', 'read']); // Fails with 0 ms
});

test('reads end in order, fixed', async () => {
  const first = stat(new URL('job.cjs', import.meta.url)).then(() => 'stat');
  const second = readFile(new URL('job.cjs', import.meta.url)).then(() => 'read');
  assert.deepEqual(await Promise.all([first, second]), ['stat', 'read']);
});

describe('a connection', () => {
  let connection;
  beforeEach(() => {
    const made = (connection = new EventEmitter());
    stat(new URL('job.cjs', import.meta.url)).then(() => {
      made.isOpen = true;
      made.emit('open');
    });
  });

  // The disk may take as long as the timer.
  it('is open after a moment', (t, done) => {
    const onOpen = t.mock.fn();
    connection.on('open', onOpen);
    setTimeout(() => {
      assert.equal(onOpen.mock.callCount(), 1); // Fails with 5 ms
      done();
    }, 5);
  });

  it('is open after a moment, fixed', async () => {
    await once(connection, 'open');
    assert.ok(connection.isOpen);
  });
});

// The short timer is last if it starts 30 - 15 ms after the long one.
test('short timer is first', async () => {
  const long = sleep(30, 'long');
  const short = sleep(15, 'short');
  assert.equal(await Promise.race([long, short]), 'short'); // Fails with 15 ms
  await long;
});

test('short timer is first, fixed', async () => {
  const short = sleep(16, 'short');
  const long = sleep(32, 'long');
  assert.equal(await Promise.race([long, short]), 'short');
});

// Date and the loop's clock each round down to a millisecond, at different moments.
test('sleep lasts long enough', async () => {
  const start = Date.now();
  await sleep(20);
  assert.ok(Date.now() - start >= 20); // Fails with 0 ms
});
