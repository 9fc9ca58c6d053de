const fs = require('fs');
const T = '/tmp/tickwise-verdict-folder'; require('fs').rmSync(T, { recursive: true, force: true });
fs.mkdirSync(T); try{fs.readFileSync(T+'/x')}catch(x){console.log(Object.keys(x), JSON.stringify(x))}; fs.rmdirSync(T)
