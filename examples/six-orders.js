// Node 24 can print all six permutations: tickwise explore examples/six-orders.js
setTimeout(() => console.log('a'), 5);
setTimeout(() => console.log('b'), 1);
setImmediate(() => console.log('c'));
