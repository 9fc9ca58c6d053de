const L=console.log;
const c=new AbortController;c.signal.onabort=()=>L('a');c.signal.addEventListener('abort',e=>L(e.currentTarget===c.signal));c.abort()
