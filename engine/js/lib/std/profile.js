// The Node profile that the standard modules follow. engine/node/profiles.js has the fields.
'use strict';

const { nodeMajor } = require('host');

module.exports = {
  ...require('profiles').profileNamed(`node${nodeMajor}`),

  /**
   * Removes the members that this version does not have yet.
   * @param {object} target
   * @param {Record<string, number>} firstVersions
   */
  removeNewer(target, firstVersions) {
    for (const [name, first] of Object.entries(firstVersions)) {
      if (nodeMajor < first) Reflect.deleteProperty(target, name);
    }
  },
};
