const L=console.log;
const E=require('events'),e=new E;e.once('a',function f(){});L(e.listeners('a'),e.rawListeners('a'),e._events,e._maxListeners)
