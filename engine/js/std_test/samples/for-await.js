// From node12.
// When a `for await` closes its iterator, and how many jobs each way out takes.
let job = 0;
const log = (text) => console.log(job, text);

function counter(name, closing = () => Promise.resolve({})) {
  let n = 0;
  return {
    [Symbol.asyncIterator]: () => ({
      next: () => Promise.resolve({ done: n === 2, value: n++ }),
      return: () => (log(`${name} is closed`), closing()),
    }),
  };
}
function* plain(name) {
  try {
    yield 1;
    yield Promise.resolve(2);
  } finally {
    log(`${name} ends`);
  }
}
async function* relay(source) {
  for await (const n of source) yield n;
}
async function* first(source) {
  for await (const n of source) return n;
  yield 'none';
}
const failing = { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('next')), return: () => log('never') }) };
const endless = { [Symbol.asyncIterator]: () => ({ next: () => ({ value: 1 }) }) };

const loops = {
  async whole() { for await (const n of counter('whole')) { log(n); } },
  async bare() { for await (const n of counter('bare')) log(n) },
  async skipping() { for await (const n of counter('skipping')) continue; },
  async broken() { for await (const n of counter('broken')) break; },
  async returned() { for await (const n of counter('returned')) return n; },
  async thrown() { for await (const n of counter('thrown')) throw new Error('body'); },
  async unbound() { for await (const { a = log('binding').b } of counter('unbound')); },
  async labelled() {
    outer: for await (const a of counter('outer')) for await (const b of counter('inner')) continue outer;
  },
  async bothLeft() { outer: for await (const a of counter('a')) for await (const b of counter('b')) break outer; },
  async branch() { if (job < 0) for await (const n of []); else log('else'); },
  async closeRejects() { for await (const n of counter('c', () => Promise.reject(new RangeError()))) break; },
  async bodyWins() { for await (const n of counter('d', () => Promise.reject(new RangeError()))) throw new Error(); },
  async nextRejects() { for await (const n of failing); },
  async noReturn() { for await (const n of endless) break; },
  async array() { for await (const n of [1, Promise.resolve(2)]) log(n); },
  async arrayLeft() { for await (const n of [1, 2]) break; },
  async arrayThrown() { for await (const n of [1, 2]) throw new Error(); },
  async arrayRejects() { for await (const n of [1, Promise.reject(new Error())]); },
  async generator() { for await (const n of plain('generator')) log(n); },
  async generatorLeft() { for await (const n of plain('generatorLeft')) break; },
  async relayed() { for await (const n of relay(counter('relayed'))) log(n); },
  async relayLeft() { for await (const n of relay(counter('relayLeft'))) break; },
  async relayOfPlainLeft() { for await (const n of relay(plain('relayOfPlainLeft'))) break; },
  async returnInGenerator() { log((await first(counter('first')).next()).value); },
  async notIterable() { for await (const n of 1); },
};

let rest = Promise.resolve();
for (const name of Object.keys(loops))
  rest = rest.then(loops[name]).then(() => log(`${name} is done`), (error) => log(`${name}: ${error.name}`));
let ruler = Promise.resolve();
for (let n = 0; n < 200; n++) ruler = ruler.then(() => job++);
