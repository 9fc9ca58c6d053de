// Gives a promise of import_meta.mjs. It is a file apart, since old Nodes cannot parse `import()`.
'use strict';

module.exports = import('./import_meta.mjs');
