process.on('uncaughtException',e=>console.log(e.message.slice(-40))); Promise.reject([1,2]); 
