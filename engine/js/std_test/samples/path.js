// From node12.
const path = require('path');
for (const each of ['', '.', '..', '/', '/a', 'a/', '/a/b.tar.gz', '../a/../../b/', '/../x', '.rc', 'a//b/./c.', 'a/..']) {
  console.log(JSON.stringify([path.normalize(each), path.dirname(each), path.basename(each), path.extname(each),
    path.parse(each), path.join('x', each), path.resolve('/r/s', each), path.relative('/r/s/t', path.resolve('/r', each))]));
}
console.log(path.join(), path.basename('a/b.js', '.js'), path.format({ root: '/', name: 'a', ext: '.b' }), path.posix === path);
try { path.join('a', 1); } catch (error) { console.log(error.code, error.message); }
