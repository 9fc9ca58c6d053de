const L=console.log;
const f=require('fs');(async()=>{const h=await f.promises.open(__filename,'r');L(await h.read(Buffer.alloc(2),0,2,0));await h.close();L(h.fd);await h.stat().catch(e=>L(e.code,e.message))})()
