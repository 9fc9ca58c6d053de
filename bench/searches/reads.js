'use strict';
// As many reads as the argument says. Each prints its number.

const fs = require('node:fs');

for (let i = 1; i <= Number(process.argv[2]); i++) fs.readFile(__filename, () => console.log(i));
