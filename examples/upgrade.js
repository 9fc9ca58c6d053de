// From Node 11 on, promise jobs run between immediates:
// tickwise diff examples/upgrade.js --profiles node10,node24
setImmediate(() => {
  console.log('first');
  Promise.resolve().then(() => console.log('promise'));
});
setImmediate(() => console.log('second'));
