// Two orders are possible: tickwise explore examples/race.js
setTimeout(() => console.log('timeout'), 0);
setImmediate(() => console.log('immediate'));
