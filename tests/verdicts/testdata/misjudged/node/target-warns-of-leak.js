const t=new EventTarget(); process.on('warning',w=>console.log(w.name)); for(let i=0;i<12;i++)t.addEventListener('a',()=>i)
