const {port1,port2}=new MessageChannel(); port1.onmessage=e=>{e.data=2; console.log(e.data);port1.close()}; port2.postMessage(1)
