// Sets up the realm of source/readers.cc, in which libraries from npm read a script's sources.
'use strict';

const { library } = require('binding');

/** @type {Record<string, {exports: any}>} */
const loaded = {
  // Ours are the only options, and checking them would need another package.
  'npm/sucrase/dist/Options': { exports: { validateOptions() {} } },
  'npm/sucrase/dist/computeSourceMap': { exports: {} },
  'npm/sucrase/dist/util/formatTokens': { exports: {} },
};

/** @type {(parent: string, specifier: string) => string} */
function join(parent, specifier) {
  const parts = parent.split('/').slice(0, -1);
  for (const part of specifier.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/**
 * @param {string} name Of a file or a folder that tools/env.BUILD lists, without its ending.
 * @returns {any}
 */
function load(name) {
  if (name in loaded) return loaded[name].exports;
  const body = library(name);
  if (body === undefined) return load(`${name}/index`);
  const each = (loaded[name] = { exports: {} });
  body((/** @type {string} */ specifier) => load(join(name, specifier)), each, each.exports);
  return each.exports;
}

module.exports = {
  /** @type {(source: string, toCommonJs: boolean) => unknown} */
  eraseTypes: (source, toCommonJs) =>
    require('readers/typescript').eraseTypes(
      (name) => load(`npm/sucrase/dist/${name}`),
      source,
      toCommonJs,
    ),
  /** @param {string} source */
  findExports: (source) => load('npm/cjs-module-lexer/lexer').parse(source),
};
