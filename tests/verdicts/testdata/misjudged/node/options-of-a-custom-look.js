const util = require('util');
console.log({[util.inspect.custom](d,o,i){return [o.stylize.name,o.breakLength,o.depth,i===util.inspect,i.name,i.length].join()}})
