const L=console.log;
const u=require('util');L(u.promisify(require('fs').readFile).name,u.promisify(setTimeout).name,u.debuglog('x').enabled,u.debuglog('x').name,u.deprecate(function(a,b){},'m').length)
