// `require`, for a script's files and its packages.
'use strict';

const binding = require('binding');
const { checkCall, guard, markInstance } = require('members/guard');
const { loadBuiltin } = require('node/builtins');
const { folderOf } = require('node/folder_of');
const { formatOf, readJson, resolve } = require('node/resolve');

/** @type {Record<string, Module>} */
const cache = Object.create(null);
/** @type {Module | undefined} */
let mainModule;

/** @type {Record<string, (path: string) => unknown>} For other formats. The boot module adds one. */
const loaders = { json: readJson };

class Module {
  /**
   * @param {string} filename
   * @param {Module | null} parent
   */
  constructor(filename, parent) {
    this.id = filename;
    /** @type {any} */
    this.exports = {};
    this.filename = filename;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    Object.defineProperty(this, 'parent', { value: parent, writable: true });
    markInstance(this);
  }

  get path() {
    return folderOf(this.filename);
  }

  get paths() {
    return [];
  }

  /** @param {string} specifier */
  require(specifier) {
    return requireFrom(this, specifier);
  }
}
guard(Module.prototype, 'Module#');
// In Node this class is the `module` module.
guard(Module, 'module');

// Each file has a `require` of its own, and guarding every one would take too long.
const requirePrototype = guard(Object.create(Function.prototype), 'require');
const resolvePrototype = guard(Object.create(Function.prototype), 'require.resolve');

/**
 * @param {Module} owner
 * @param {string} specifier
 */
function requireFrom(owner, specifier) {
  const name = resolveFrom(specifier, owner);
  return name.startsWith('/') ? load(name, owner) : loadBuiltin(name);
}

/**
 * @param {string} specifier
 * @param {Module} owner
 * @returns {string} An absolute path, or the name of a built-in module.
 */
function resolveFrom(specifier, owner) {
  if (typeof specifier !== 'string') require('std/validators').validateString(specifier, 'id');
  return resolve(specifier, owner.filename, 'require').replace(/^node:/, '');
}

/** @param {Module} owner */
function requireOf(owner) {
  /** @param {string} specifier */
  function require(specifier) {
    return requireFrom(owner, specifier);
  }
  /** @type {(specifier: string, options?: unknown) => string} */
  require.resolve = function resolve(specifier, options) {
    checkCall('resolve', [specifier, options], 'require');
    return resolveFrom(specifier, owner);
  };
  Object.setPrototypeOf(require.resolve, resolvePrototype);
  Object.setPrototypeOf(require, requirePrototype);
  require.main = mainModule;
  require.cache = cache;
  return require;
}

/** @param {Module} each */
function evaluate(each) {
  const { filename } = each;
  cache[filename] = each;
  try {
    const format = formatOf(filename);
    if (format !== 'commonjs') each.exports = loaders[format](filename);
    else
      Reflect.apply(binding.loadCommonJs(filename), each.exports, [
        each.exports,
        requireOf(each),
        each,
        filename,
        folderOf(filename),
      ]);
    each.loaded = true;
  } finally {
    if (!each.loaded) delete cache[filename];
  }
}

/**
 * @param {string} path
 * @param {Module | null} parent
 */
function load(path, parent) {
  let each = cache[path];
  if (each === undefined) {
    each = new Module(path, parent);
    parent?.children.push(each);
    evaluate(each);
  }
  return each.exports;
}

/** @param {string} path */
function runMain(path) {
  mainModule = require('node/process').mainModule = new Module(path, null);
  mainModule.id = '.';
  evaluate(mainModule);
}

module.exports = {
  createRequire: (/** @type {string} */ path) => requireOf(new Module(path, null)),
  load,
  loaders,
  runMain,
};
