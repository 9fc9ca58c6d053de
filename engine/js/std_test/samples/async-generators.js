// From node12.
// The microtask in which each step of an async generator or a `for await` happens, for every pairing
// of a source and a way to drive it.
'use strict';
let steps, turn;
const note = (text) => steps.push(`${turn}:${text}`);
const thenable = (value) => ({ then: (resolve) => (note('then'), resolve(value)) });
const rejected = () => { const promise = Promise.reject('bad'); promise.catch(() => {}); return promise; };
const handMade = (key, wrap, methods) => () => {
  let count = 0;
  const iterator = { [key]: () => iterator };
  for (const name of methods)
    iterator[name] = (value) => (note(`${name}(${value})`), wrap({ value: ++count, done: count > 2 || name === 'return' }));
  return iterator;
};
const ALL = ['next', 'return', 'throw'];
const sources = {
  plain: async function* () { try { note(yield 1); note(yield 2); return 3; } finally { note('finally'); } },
  promises: async function* () { yield Promise.resolve(1); yield thenable(2); return Promise.resolve(3); },
  rejects: async function* () { try { yield rejected(); } catch (error) { yield error; } return rejected(); },
  cleansUp: async function* () { try { yield 1; } finally { await null; yield 'last'; } },
  bare: async function* () { yield; return; },
  throws: async function* () { yield 1; throw 'thrown'; },
  handMade: handMade(Symbol.asyncIterator, (result) => Promise.resolve(result), ALL),
  immediate: handMade(Symbol.asyncIterator, (result) => result, ALL),
  promisedValues: handMade(Symbol.asyncIterator, ({ value, done }) => ({ value: thenable(value), done }), ALL),
  rejectedValues: handMade(Symbol.asyncIterator, ({ done }) => ({ value: rejected(), done }), ALL),
  onlyNext: handMade(Symbol.asyncIterator, (result) => result, ['next']),
  noThrow: handMade(Symbol.asyncIterator, (result) => result, ['next', 'return']),
  array: () => [1, Promise.resolve(2), thenable(3)],
  sync: function* () { try { note(yield 1); yield 2; return 3; } finally { note('finally'); } },
  syncRejects: function* () { try { yield rejected(); yield 2; } finally { note('finally'); } },
  syncNoThrow: handMade(Symbol.iterator, (result) => result, ['next', 'return']),
  syncHandMade: handMade(Symbol.iterator, (result) => result, ALL),
};
const show = (value) => (value instanceof Error ? value.name : typeof value === 'object' ? 'object' : value);
const watch = (result) => Promise.resolve(result).then((r) => note(`${show(r.value)}${r.done ? '.' : ''}`), (error) => note(`!${show(error)}`));
const drivers = {
  async loop(it) { for await (const value of it) note(show(value)); },
  async leave(it) { for await (const value of it) { note(show(value)); break; } },
  async fail(it) { for await (const value of it) throw value; },
  queued: (it) => Promise.all([1, 2, 3, 4].map((n) => watch(it.next(n)))),
  async stepped(it) { for (const n of [1, 2, 3, 4]) await watch(it.next(n)); },
  returnFirst: (it) => Promise.all([it.return(7), it.next(), it.return(thenable(8))].map(watch)),
  returnLater: (it) => Promise.all([it.next(), it.return(thenable(7)), it.next()].map(watch)),
  returnRejected: (it) => Promise.all([it.next(), it.return(rejected()), it.next()].map(watch)),
  throwFirst: (it) => Promise.all([it.throw('x'), it.next()].map(watch)),
  throwLater: (it) => Promise.all([it.next(), it.throw('x'), it.next()].map(watch)),
};
const delegating = (make) => async function* () { try { note(`gave ${show(yield* make())}`); } finally { note('outer'); } };
const cases = [];
for (const [source, make] of Object.entries(sources)) {
  for (const [driver, drive] of Object.entries(drivers)) {
    if (make[Symbol.toStringTag] === 'AsyncGeneratorFunction' || /^(loop|leave|fail)$/.test(driver))
      cases.push([`${source} ${driver}`, () => drive(make())]);
    cases.push([`yield* ${source} ${driver}`, () => drive(delegating(make)())]);
  }
}
(function runNext() {
  if (cases.length === 0) return;
  const [name, start] = cases.shift();
  [steps, turn] = [[], 0];
  const tick = () => void (++turn < 60 && Promise.resolve().then(tick));
  Promise.resolve().then(tick);
  start().then(() => note('end'), (error) => note(`failed ${show(error)}`));
  setImmediate(() => (console.log(`${name}: ${steps.join(' ')}`), runNext()));
})();
