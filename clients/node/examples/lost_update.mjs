import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'tickwise';

async function twoDeposits() {
  let balance = 0;
  async function deposit(afterMs) {
    await sleep(afterMs);
    const seen = balance;
    await sleep(2);
    balance = seen + 10;
  }
  await Promise.all([deposit(1), deposit(10)]);
  assert.ok(balance === 20, `the balance is ${balance}`);
}

const client = await connect();
await client.runLoop(twoDeposits, { globals: true }); // It passes on a quiet machine.
const { failures } = await client.exploreLoop(twoDeposits, { globals: true });
const [{ error, witness }] = failures;
console.log(error.message);
await client
  .runLoop(twoDeposits, { globals: true, witness })
  .catch(({ message }) => console.log('replayed:', message));
await client.close();

// Prints:
// the balance is 10
// replayed: the balance is 10
