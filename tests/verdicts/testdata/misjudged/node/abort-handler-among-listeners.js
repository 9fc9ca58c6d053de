const L=console.log;
const c=new AbortController;c.signal.onabort=function h(){};L(require('events').getEventListeners(c.signal,'abort'),c.signal.onabort)
