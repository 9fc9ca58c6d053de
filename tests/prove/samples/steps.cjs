// Each step shows how many ticks and turns of the loop have passed since the one before.
const step = (name) => {
  console.log(`@ ${name}`);
  process.nextTick(() => console.log(`@ tick of ${name}`));
  Promise.resolve().then(() => console.log(`@ job of ${name}`));
  setImmediate(() => {
    console.log(`@ turn 1 of ${name}`);
    setImmediate(() => console.log(`@ turn 2 of ${name}`));
  });
};
const turn = () => new Promise((resolve) => setImmediate(resolve));

module.exports = {
  step,
  turn,
  plain: (name) => () => step(name),
  waiting: (name) => async () => {
    step(name);
    await turn();
    step(`${name} ends`);
  },
  failing: (name) => () => {
    step(name);
    throw new Error(name);
  },
};
