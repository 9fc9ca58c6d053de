const EE = require('events');
const e=new EE(); const f=()=>{}; e.on('a',f).on('a',f); const l=e._events.a; e.on('a',f); console.log(l.length)
