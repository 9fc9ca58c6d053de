// From node12.
// What the rewriting of async generators and `for await` must leave as it is.
/* eslint-disable -- odd code is the point */
const seen = []
class Base {
  get name() { return `base of ${this.id}` }
  async *items(a) { yield a }
}
class Derived extends Base {
  async *items(a, { b = 2 } = {}) {
    yield super.name
    yield* super.items(a)
    super.written = b
    yield [this.written, arguments.length, (() => this.id)()]
  }
  static async *[Symbol.asyncIterator]() { return yield* ['static'] }
}
async function* again(a, [b], c) {
  var a, b = b + 1
  for (var c of []);
  await a
  await (b, c)
  return await Promise.resolve([a, b, c]), [a, b, c]
}
async function* nested() {
  function* plain() { return yield* [1] }
  const inner = async () => { for await (const x of plain()) return await x }
  yield await inner()
  outer: for await (const { x } of await [{ x: 1 }, { x: 2 }, { x: 3 }]) {
    const given = yield x
    for (let y of await given) {
      if (y === 'next') continue outer
      if (y === 'stop') break outer
      yield y
    }
  }
  try { for await (const [z] of [null]) yield z } catch (error) { yield error.name }
  if (seen) for await (seen[0] of ['kept']) continue; else yield 'never'
}
async function main() {
  for await (const item of Object.assign(new Derived(), { id: 7 }).items('a')) console.log(item)
  for await (const item of Derived) console.log(item)
  console.log(await again(1, [2], 3).next(), again.length, again.name)
  console.log(`${nested}`, `${Derived}`)
  const steps = nested()
  for (const given of [0, 0, ['a', 'next', 'b'], 0, ['stop'], 0]) console.log(await steps.next(given))
  console.log(seen, String(steps), steps instanceof nested)
  const own = (async function* () { yield own.next(); yield 'second' })()
  console.log(await Promise.race([own.next(), new Promise((done) => setTimeout(done, 1, 'stuck'))]))
}
main()
