const util = require('util');
process.on('warning',w=>console.log(w.code)); util.promisify(async cb=>cb())().then(()=>console.log('done'))
