try{ new setTimeout(()=>console.log('ran'),1); console.log('made')}catch(e){console.log(e.name)}
