// From node12.
// Code that looks like a difference between engines, and is none.
console.log(2 ** 1e+1, 2 ** 3 ** 2, (-2) ** 3, 2 ** -1, 0x2 ** 2, 2 /* a */ ** /* b */ 2, `${3 ** 2}`, 2n ** 70n);
console.log([2][0] ** +'2', (() => 2)() ** new Number(2).valueOf(), 2 ** (1, 3));
console.log(2 **
  // A comment.
  4);

let size = 3
size **= 2
const order = [];
const box = { get n() { order.push('get'); return 2; }, set n(value) { order.push(`set ${value}`); } };
const note = (name, value) => (order.push(name), value);
note('box', box)[note('key', 'n')] **= note('exponent', 3);
box.n **= size **= 1;
Object.freeze({ n: 2 }).n **= 2;
class Tries {
  #count = 2;
  grow() { return this.#count **= 2 ** 2; }
}
console.log(size, order.join(), new Tries().grow());

try { throw { code: 3 }; } catch ({ code, square = code ** 2 }) {size = square ** 2}
console.log(size);

console.log(['too', 'late'].join(' '), ['not', 'a', 'problem'].join(' '));
const parser = { stack: ['(', '['], eval(text) { return text; }, getDate: () => 1, toLocaleName: () => 'x' };
const { stack } = parser;
console.log(parser.stack.length, stack[0], parser.eval('1'), parser.getDate(), parser.toLocaleName());
console.log(new Error('made').message, (() => {}) instanceof Function, (() => {}).constructor === Function);

(async () => {
  const list = [3];
  list[await 0] **= await 2;
  for await (const n of list) {size = n ** 2}
  console.log(size);
})();
