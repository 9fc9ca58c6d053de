// From node20.
// The jobs that async generators, for await and the combinators take.
async function* numbers() {
  try {
    yield 1;
    yield Promise.resolve(2);
    yield* [3];
    yield* (async function* () {
      yield 4;
    })();
    return Promise.resolve(5);
  } finally {
    console.log('closed');
  }
}
(async () => {
  for await (const n of numbers()) console.log('all', n);
  console.log('all done');
})();
(async () => {
  for await (const n of numbers()) {
    break;
  }
  console.log('broke');
  for await (const n of [1, Promise.resolve(2)]) console.log('array', n);
  for await (const n of [1, 2]) {
    break;
  }
  console.log('array broke');
  try {
    for await (const n of numbers()) {
      throw new Error('x');
    }
  } catch (error) {
    console.log('caught');
  }
  await (async () => {
    for await (const n of numbers()) {
      return;
    }
  })();
  console.log('left');
  await numbers().return(1);
  console.log('returned');
  await numbers().throw(1).catch(() => {});
  console.log('threw');
  await Promise.allSettled([1, Promise.reject(2)]);
  console.log('settled');
})();
let ruler = Promise.resolve();
for (let job = 1; job <= 36; job++) ruler = ruler.then(() => console.log('job', job));
