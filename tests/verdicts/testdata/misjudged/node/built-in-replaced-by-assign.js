const { push } = Array.prototype;
let calls = 0;
Object.assign(Array.prototype, {
  push(...items) {
    calls++;
    return push.apply(this, items);
  },
});
require('path').join('a', '..', 'b');
require('util').inspect({ a: [1] });
console.log(calls);
