import { connect } from 'tickwise';

const client = await connect();
const loop = await client.createLoop({ profile: 'node10' });
loop.setImmediate(() => {
  console.log('first');
  loop.nextTick(() => console.log('tick'));
});
loop.setImmediate(() => console.log('second'));
await loop.run();
await client.close();

// Prints:
// first
// second
// tick
