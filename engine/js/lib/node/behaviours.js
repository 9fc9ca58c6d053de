// What a script sees of this profile's Node beyond its loop. engine/node/profiles.js has the fields.
'use strict';

const profile = require('std/profile');

module.exports = {
  ...profile,
  version: profile.release.node,
  /** @param {string} name One of those in `lacks`, or anything that every Node has. */
  has: (name) => !profile.lacks.includes(name),
};
