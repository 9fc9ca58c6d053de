const EE = require('events');
const e=new EE(); e.on('newListener',(n,f)=>console.log(n)); e.on('removeListener',(n,f)=>console.log('rm',n)); EE.once(e,'a').catch(()=>console.log('c')); e.emit('error',new Error('x'))
