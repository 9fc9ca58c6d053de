const emit=process.emit; process.emit=function(n,...a){console.log(n); return emit.call(this,n,...a)}
