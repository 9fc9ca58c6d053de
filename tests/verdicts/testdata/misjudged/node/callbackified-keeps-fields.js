const util = require('util');
const c=util.callbackify(Object.assign(async function a(x){}, {z:1})); console.log(c.z, c.name, c.length, typeof c.prototype)
