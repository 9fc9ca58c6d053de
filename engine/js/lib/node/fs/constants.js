// `fs.constants`, which `fs/promises` has too.
'use strict';

const { guard } = require('members/guard');

module.exports = guard({ F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1 }, 'fs.constants');
