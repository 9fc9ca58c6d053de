// From node10.
// How many jobs each kind of await takes, against a ruler of jobs.
let release;
const pending = new Promise((resolve) => (release = resolve));
const inner = async () => {
  await null;
};
(async () => console.log('settled', await Promise.resolve(1)))();
(async () => console.log('pending', await pending))();
(async () => console.log('nested', await inner()))();
(async () => console.log('all', await Promise.all([1, inner()])))();
(async () => {
  try {
    await Promise.reject(new Error('x'));
  } catch (error) {
    console.log('caught');
  }
})();
Promise.resolve().finally(() => {}).then(() => console.log('finally'));
Promise.race([inner()]).then(() => console.log('race'));
let ruler = Promise.resolve().then(() => {}).then(release);
for (let job = 3; job <= 9; job++) ruler = ruler.then(() => console.log('job', job));
console.log(inner() instanceof Promise, Promise.resolve(pending) === pending, inner().constructor === Promise);
