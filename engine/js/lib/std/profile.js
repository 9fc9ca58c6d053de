// The Node profile that the standard modules follow. engine/node/profiles.js has the fields.
'use strict';

const { profile } = require('binding');

// A page prints objects as a recent Node does.
module.exports = require('profiles').profileNamed(profile === 'browser' ? 'node24' : profile);
