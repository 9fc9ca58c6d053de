const { push } = Array.prototype;
let calls = 0;
function value(...items) {
  calls++;
  return push.apply(this, items);
}
Object.defineProperties(Array.prototype, { push: { value } });
require('path').join('a', '..', 'b');
require('util').inspect({ a: [1] });
console.log(calls);
