const L=console.log;
const t=new EventTarget;for(const n of[1,2])t.addEventListener('a',e=>L(e.currentTarget===t,e.eventPhase,e.composedPath().length));t.dispatchEvent(new Event('a'))
