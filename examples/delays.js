// Node raises a zero delay to 1 ms, and a browser does not: tickwise diff examples/delays.js --profiles browser,node24
setTimeout(() => console.log('one'), 1);
setTimeout(() => console.log('zero'), 0);
