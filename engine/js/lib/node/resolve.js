// Finds a script's files, and decides which kind of module each one is.
'use strict';

const binding = require('binding');
const behaviours = require('node/behaviours');

const { hasFile, resolvePath } = binding;

/** @param {string} path Absolute. */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/** @param {string} specifier */
const isPath = (specifier) => /^(\/|\.\.?(\/|$))/.test(specifier);

/** @param {string} path */
function readJson(path) {
  try {
    return JSON.parse(String(binding.fileText(path)).replace(/^\uFEFF/, ''));
  } catch (error) {
    return binding.invalidSource(`${path}: ${error}`);
  }
}

/**
 * @param {string} path
 * @returns {string | undefined} The file that `require` takes it to mean.
 */
function findFile(path) {
  /** @param {string} base */
  const withEnding = (base) => [base, `${base}.js`, `${base}.json`].find((each) => hasFile(each));
  /** @param {string} folder */
  const indexOf = (folder) =>
    [`${folder}/index.js`, `${folder}/index.json`].find((each) => hasFile(each));
  const file = withEnding(path);
  if (file !== undefined) return file;
  const main = hasFile(`${path}/package.json`) && readJson(`${path}/package.json`)?.main;
  const target = typeof main === 'string' && resolvePath(path, main);
  return (target && (withEnding(target) ?? indexOf(target))) || indexOf(path);
}

/**
 * @param {string} path
 * @returns {unknown} The "type" of the nearest package.json.
 */
function packageTypeOf(path) {
  while (path !== '/') {
    path = folderOf(path);
    const file = `${path === '/' ? '' : path}/package.json`;
    if (hasFile(file)) return readJson(file)?.type;
  }
  return undefined;
}

/**
 * Ends the run if the file is an ES module that this Node would not load.
 * @param {string} path
 * @returns {'commonjs' | 'module' | 'json'}
 */
function formatOf(path) {
  if (path.endsWith('.json')) return 'json';
  if (path.endsWith('.cjs')) return 'commonjs';
  const type = path.endsWith('.mjs') ? 'module' : behaviours.hasEsModules && packageTypeOf(path);
  if (type === 'commonjs') return type;
  if (type !== 'module') {
    const error = binding.syntaxErrorOf(path, false);
    if (error === undefined) return 'commonjs';
    const looksLikeModule = /^\s*(import[\s{*'"]|export\s)/m.test(String(binding.fileText(path)));
    if (!looksLikeModule && binding.syntaxErrorOf(path, true) !== undefined) return 'commonjs';
    if (behaviours.hasEsModules && !behaviours.detectsModuleSyntax) {
      binding.invalidSource(
        `${error} (${binding.profile} loads an ES module only as .mjs, or with "type": "module")`,
      );
    }
  }
  if (!behaviours.hasEsModules)
    binding.invalidSource(`${path} is an ES module, which ${binding.profile} cannot load`);
  return 'module';
}

/**
 * @param {string} message
 * @param {string} code
 */
function moduleNotFound(message, code) {
  binding.warn(`${message}; a file whose path is computed has to be sent along (--file)`);
  return Object.assign(new Error(message), { code });
}

module.exports = { findFile, folderOf, formatOf, isPath, moduleNotFound, readJson };
