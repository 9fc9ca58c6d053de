// The `assert/strict` module.
'use strict';

module.exports = require('std/assert').strict;
