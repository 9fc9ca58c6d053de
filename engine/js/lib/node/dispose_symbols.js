// `Symbol.dispose` and `Symbol.asyncDispose`, which QuickJS lacks.
'use strict';

const { nodeMajor } = require('host');

/** @param {string} name Before 24 they are Node's own, and from then on the language's. */
const symbolFor = (name) =>
  nodeMajor < 24 ? Symbol.for(`nodejs.${name}`) : Symbol(`Symbol.${name}`);

module.exports = { asyncDispose: symbolFor('asyncDispose'), dispose: symbolFor('dispose') };
