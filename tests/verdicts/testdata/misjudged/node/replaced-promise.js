const util = require('util');
const tp = require('timers/promises');
const P=Promise; let n=0; globalThis.Promise=class extends P{constructor(f){super(f);n++}}; const p=tp.setTimeout(1); util.promisify(c=>c())(); console.log(n, p instanceof Promise)
