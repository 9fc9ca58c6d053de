// From node8.
// What a search watches for must not show in a run.
function guarded(x) { try { return x ** 2; } catch (error) { return 0; } }
console.log(String(guarded));
try { null.x; } catch (error) { console.log('value' in Object.getOwnPropertyDescriptor(error, 'message')); }
let reads = 0;
[2, 1].map((n) => ({ get rank() { reads++; return n; } })).sort((a, b) => a.rank - b.rank);
console.log(reads);
