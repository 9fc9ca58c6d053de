// From node22.
console.table([{ a: 1, b: 'two' }, { a: [1, 2, 3, 4], c: { x: 1 } }, 5, { b: { x: 1, y: 2, z: 3 } }]);
console.table({ first: { ms: 10, ok: true }, second: { ms: 2000 } }, ['ms', 'absent']);
console.table([[1, 2], ['é', null], []]);
console.table([{ b: 1, 2: 'x', 1: 'y' }, undefined]);
console.table(new Map([['a', { n: 1 }], [2, 'b']]));
console.table(new Set(['a', 1]));
console.table([]);
console.table('text');
console.group();
console.table(['indented']);
