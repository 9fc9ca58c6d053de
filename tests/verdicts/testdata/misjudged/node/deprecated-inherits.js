const util = require('util');
function f(){}; f.z=3; const d=util.deprecate(f,'m'); console.log(d.z, Object.getPrototypeOf(d)===f)
