const fs = require('fs');
const EE = require('events');
const assert = require('assert');
const tp = require('timers/promises');
console.log(tp.setTimeout.constructor.name, fs.promises.readFile.constructor.name, EE.once.constructor.name, assert.rejects.constructor.name)
