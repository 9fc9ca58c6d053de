'use strict';
// As many timers as the argument says, each 10 ms shorter than the one before.

for (let i = Number(process.argv[2]); i > 0; i--) setTimeout(() => console.log(i), 10 * i);
