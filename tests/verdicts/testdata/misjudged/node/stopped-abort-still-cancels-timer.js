const tp = require('timers/promises');
const c=new AbortController(); c.signal.addEventListener('abort',e=>e.stopImmediatePropagation()); tp.setTimeout(20,1,{signal:c.signal}).then(()=>console.log('ok'),()=>console.log('aborted')); c.abort()
