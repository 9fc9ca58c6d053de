location.hash='a'; addEventListener('hash'+'change',()=>console.log('h')); setTimeout(()=>{},30)
