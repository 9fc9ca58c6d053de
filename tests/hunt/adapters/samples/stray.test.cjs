const { it } = require('./api.cjs');

let release;
it('leaves work behind', () => {
  setTimeout(() => {
    setTimeout(release, 10);
    throw new Error('stray');
  }, 200);
});
it('comes next', () => new Promise((resolve) => (release = resolve)));
