const L=console.log;
const T=require('timers/promises');L(T.setInterval(5));const E=require('events');L(E.on(new E,'a'))
