const L=console.log;
const t=new EventTarget,e=new Event('a',{cancelable:true});t.addEventListener('a',e=>{e.preventDefault();e.stopImmediatePropagation()},{passive:true});L(t.dispatchEvent(e),e.defaultPrevented,e.target===t,e.currentTarget===t,e.cancelBubble,e.srcElement===t)
