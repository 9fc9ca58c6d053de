'use strict';
// As many reads as the argument says, of which only the end shows.

const fs = require('node:fs/promises');

const reads = Array.from({ length: Number(process.argv[2]) }, () => fs.readFile(__filename));
Promise.all(reads).then((files) => console.log(files.length));
