// The `module` module, of which only createRequire is modelled.
'use strict';

const { guard } = require('members/guard');
const { createRequire } = require('node/commonjs');
const { defineUnmodelled } = require('properties');

module.exports = {
  /** @param {unknown} from A path or a file URL. */
  createRequire: (from) => createRequire(require('node/url').toPath(from)),
};
defineUnmodelled(
  module.exports,
  'module.',
  'Module isBuiltin register registerHooks syncBuiltinESMExports',
);
defineUnmodelled(module.exports, 'module.', 'builtinModules', 'object');
guard(module.exports, 'module');
