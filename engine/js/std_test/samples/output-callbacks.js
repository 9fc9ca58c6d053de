// What a write to standard output returns, and what its callback gets.
const accepted = process.stdout.write('text\n', (...args) => console.log(accepted, args));
