// The lines of lib/node/recorded_members.txt.
'use strict';

const text = require('fs').readFileSync(
  `${__dirname}/../../lib/node/recorded_members.txt`,
  'latin1',
);

/** Those that begin with `prefix`, each with a test of whether it covers a major version. */
function linesOf(prefix) {
  const start = text.indexOf(`\n${prefix}`);
  if (start < 0) return [];
  const end = text.indexOf('\n', text.lastIndexOf(`\n${prefix}`) + 1);
  return text
    .slice(start + 1, end < 0 ? -1 : end)
    .split('\n')
    .map((line) => {
      const [owner, name, first, last, type, length, spelling = ''] = line.split(' ');
      return {
        owner,
        name,
        type,
        signature: `${length} ${spelling.replace('~', ' ')}`,
        covers: (major) => major >= Number(first) && !(major > Number(last)),
      };
    });
}

module.exports = { linesOf };
