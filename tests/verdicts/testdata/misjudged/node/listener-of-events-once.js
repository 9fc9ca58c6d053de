const EE = require('events');
const e=new EE(); e.on('newListener',(n,f)=>console.log(n,f.name)); EE.once(e,'a')
