// The `buffer` module.
'use strict';

const { guard } = require('members/guard');
const { defineUnmodelled } = require('properties');

module.exports = { ...require('std/buffer') };
defineUnmodelled(module.exports, 'buffer.', 'Blob File isAscii isUtf8 transcode');
guard(module.exports, 'buffer');
