const EE = require('events');
const e=new EE(); const f=()=>{}; e.on('a',()=>{}); e.once('a',f); e.on('removeListener',(n,g)=>console.log(g===f)); e.emit('a')
