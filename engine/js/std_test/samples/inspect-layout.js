// From node16.
const { inspect } = require('util');
let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const word = () => 'abcdefghijklmnopqrstuvwxyz'.slice(0, 1 + random(random(3) ? 6 : 26));
const several = (most, make) => Array.from({ length: random(most) }, make);
function generate(depth) {
  switch (random(depth > 0 ? 9 : 3)) {
    case 0: return random(10 ** (1 + random(6)));
    case 1: return word();
    case 2: return [true, null, undefined, 1.5][random(4)];
    case 3: return several(30, () => random(10 ** (1 + random(4))));
    case 4: return several(16, word);
    case 5: return several(9, () => generate(depth - 1));
    case 6: return new Map(several(3, () => [word(), generate(depth - 1)]));
    default: return Object.fromEntries(several(5, () => [word(), generate(depth - 1)]));
  }
}
for (let i = 0; i < 20; i++) console.log(generate(4));
console.log(Array.from({ length: 120 }, (_, i) => i));
console.log(['日本語', 'a', '😀', 'é', 'wide文字', 'b', 'c', 'd', '한글']);
console.log({ lines: `${'first line '.repeat(5)}\n${'second line '.repeat(5)}` });
console.log(inspect({ b: [1, 2], a: { c: 1 } }, { compact: false, sorted: true }));
console.log(inspect({ a: [1, { b: 2 }] }, { breakLength: 10 }), inspect([1, 2, 3], { maxArrayLength: 1 }));
console.log(JSON.stringify(inspect({ n: 1, s: 's', u: undefined, f() {}, z: null }, { colors: true })));
