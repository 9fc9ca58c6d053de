console.log(String(Symbol.dispose), Symbol.dispose === Symbol.for('nodejs.dispose'));
const timer = setTimeout(() => console.log('fired'), 1);
if (Symbol.dispose) timer[Symbol.dispose]();
