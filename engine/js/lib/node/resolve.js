// Finds a script's modules with base/modules, and decides which kind each one is.
'use strict';

const binding = require('binding');
const behaviours = require('node/behaviours');
const { findBuiltin } = require('node/builtins');
const { refuseUnlessCaught } = require('node/uncaught');
const { watchProperty } = require('watched_properties');

/** @param {string} path */
const isTypeScript = (path) => /^\/.*\.[cm]?ts$/.test(path);

/** Compilers differ in what they make of modules and of async functions, and so in timing. */
function assumeCompiler() {
  binding.noteAssumption(
    `the TypeScript, which ${binding.profile} cannot run as it is, gets compiled for ES2022 ` +
      'and keeps its kind of module',
  );
}

/** @param {string} path */
function readJson(path) {
  try {
    return JSON.parse(String(binding.fileText(path)).replace(/^\uFEFF/, ''));
  } catch (error) {
    return binding.invalidSource(`${path}: ${error}`);
  }
}

/**
 * @param {string} specifier
 * @param {string} parent
 * @param {boolean} isImport
 */
function lookUp(specifier, parent, isImport) {
  const { hasEsModules, requiresEsModules } = behaviours;
  return binding.resolveModule(specifier, parent, isImport, hasEsModules, requiresEsModules);
}

/**
 * @param {string} specifier
 * @param {string} parent
 * @param {'require' | 'statement' | 'call'} form The last two are kinds of import.
 * @returns {string} An absolute path, or `node:` and the name of a built-in module.
 */
function resolve(specifier, parent, form) {
  const isImport = form !== 'require';
  const isPath = /^(\/|\.\.?(\/|$))/.test(specifier);
  const builtin = isPath ? undefined : findBuiltin(specifier);
  if (builtin !== undefined && (isImport || builtin === specifier || behaviours.has('node:')))
    return `node:${builtin}`;

  const found = lookUp(specifier, parent, isImport);
  const place = () => binding.placeOfSpecifier(specifier, parent, form === 'statement');
  if (found.needsCompiler) assumeCompiler();
  if (found.name.endsWith('.node')) {
    const what = `the native add-on '${specifier}'`;
    if (form !== 'statement') binding.unsupported(what);
    binding.invalidSource(`${place()}: Tickwise does not model ${what}`);
  }
  if (found.name.startsWith('/')) return found.name;
  // Through `imports`, a name may stand for a built-in module.
  if (found.name !== '' && specifier.startsWith('#')) return resolve(found.name, parent, form);

  const { code, message, isExact } = describeFailure(specifier, isImport, found);
  if (form === 'statement') binding.invalidSource(`${place()}: ${message}`);
  if (!isExact) binding.warn(message);
  const error = Object.assign(new Error(`Cannot find module '${specifier}'`), { code });
  if (binding.searching())
    watchProperty(error, 'message', 'the script reads an error message that holds a path', false);
  if (!isPath && found.name === '') refuseUnlessCaught(error, `${place()}: ${message}`);
  throw error;
}

/**
 * @param {string} specifier
 * @param {boolean} isImport
 * @param {ReturnType<typeof lookUp>} found It has a name if only other Nodes have such a module.
 */
function describeFailure(specifier, isImport, { name, code, error, isUninstalled }) {
  if (name !== '') {
    const isUnknown = isImport || (specifier === name && behaviours.has('node:'));
    return {
      code: isUnknown ? 'ERR_UNKNOWN_BUILTIN_MODULE' : 'MODULE_NOT_FOUND',
      message: `${binding.profile} has no module '${specifier}'`,
      isExact: !isImport && !isUnknown,
    };
  }
  if (isUninstalled) return { code, message: `${error}, which is not installed`, isExact: true };
  const advice =
    isImport && /^\..*\/[^./]*$/.test(specifier)
      ? '; an import needs the whole name of a file, with its ending'
      : '; a file whose path is computed has to be sent along (--file)';
  return { code, message: code.endsWith('NOT_FOUND') ? error + advice : error, isExact: false };
}

/** @param {string} path */
function declaredTypeOf(path) {
  if (/\.c[jt]s$/.test(path)) return 'commonjs';
  if (/\.m[jt]s$/.test(path)) return 'module';
  return behaviours.hasEsModules ? binding.packageTypeOf(path) : '';
}

/**
 * Ends the run if the file is an ES module that this Node would not load.
 * @param {string} path
 * @returns {'commonjs' | 'module' | 'json'}
 */
function formatOf(path) {
  if (path.endsWith('.json')) return 'json';
  const type = declaredTypeOf(path);
  if (isTypeScript(path)) {
    const mayBeModule =
      type === 'module' || (type !== 'commonjs' && behaviours.detectsModuleSyntax);
    const needsCompiler = binding.prepareTypeScript(path, !mayBeModule);
    if (needsCompiler || !behaviours.stripsTypes || path.includes('/node_modules/'))
      assumeCompiler();
    if (!mayBeModule) return 'commonjs';
  }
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

module.exports = {
  assumeCompiler,
  formatOf,
  isTypeScript,
  lookUp,
  readJson,
  resolve,
};
