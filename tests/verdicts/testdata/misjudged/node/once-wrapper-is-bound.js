const EE = require('events');
const e=new EE(); e.once('a',function f(){}); const w=e.rawListeners('a')[0]; console.log(w.length, typeof w.prototype, w.name); console.log(w)
