import DataLoader from 'dataloader';

const users = new DataLoader<number, string>(async (ids: readonly number[]) => {
  console.log('batch', ids);
  return ids.map((id) => `user ${id}`);
});
users.load(1);
Promise.resolve().then(() => users.load(2));
process.nextTick(() => users.load(3));
setTimeout(() => users.load(4).then(console.log), 1);
setImmediate(() => users.loadMany([1, 5]).then(console.log));
