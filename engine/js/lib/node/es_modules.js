// ES modules. Each is known by an absolute path, a `node:` name or a `data:` URL.
'use strict';

const binding = require('binding');
const { guard } = require('members/guard');
const behaviours = require('node/behaviours');
const { loadBuiltin } = require('node/builtins');
const commonjs = require('node/commonjs');
const { folderOf } = require('node/folder_of');
const { forgetRejectionsWith } = require('node/rejections');
const { assumeCompiler, formatOf, isTypeScript, resolve } = require('node/resolve');
const { raise } = require('node/uncaught');

const [PENDING, FULFILLED, REJECTED] = [0, 1, 2];

let depth = 0;

/** @type {Map<string, string>} For each file that TypeScript imports, how it names it. */
const typedSpecifiers = new Map();

/**
 * @param {string} specifier
 * @param {string} parent
 * @param {'statement' | 'call'} form
 */
function resolveImport(specifier, parent, form) {
  if (specifier.startsWith('data:')) return specifier;
  if (specifier.startsWith('file:')) specifier = require('node/url').toPath(specifier);
  if (/.[?#]/.test(specifier)) binding.unsupported('a query or a fragment in an import');
  const name = resolve(specifier, parent.startsWith('/') ? parent : '/', form);
  if (isTypeScript(parent)) typedSpecifiers.set(name, specifier);
  return name;
}

/** @param {string} url */
function sourceOfDataUrl(url) {
  const [, isBase64, body] =
    /^data:(?:text|application)\/javascript(?:;charset=[\w-]+)?(;base64)?,(.*)$/s.exec(url) ?? [];
  if (body === undefined) binding.unsupported('a data URL that is not JavaScript');
  /** @type {any} */
  const Buffer = require('std/buffer').Buffer;
  return isBase64 ? Buffer.from(body, 'base64').toString() : decodeURIComponent(body);
}

/**
 * @param {string[]} names
 * @param {() => any} loadExports
 */
function synthetic(names, loadExports) {
  names = [...new Set(['default', ...names])];
  const load = () => {
    const exports = loadExports();
    return names.map((name) => (name === 'default' ? exports : Reflect.get(Object(exports), name)));
  };
  return { names, load };
}

/** @param {string} path */
function describeCommonJs(path) {
  const { exportedNames, namesOfCompilers } = require('node/imported_names');
  const names = exportedNames(path);
  const specifier = typedSpecifiers.get(path);
  const others = specifier === undefined ? [] : namesOfCompilers(specifier, names);
  return synthetic([...names, ...others], () => {
    const exports = commonjs.load(path, null);
    if (others.some((name) => name in Object(exports))) assumeCompiler();
    return exports;
  });
}

/** @param {string} name */
function evaluate(name) {
  depth++;
  try {
    const [promise, namespace] = binding.evaluateModule(name);
    const [state, reason] = binding.promiseState(promise);
    if (state === PENDING && !behaviours.hasTopLevelAwait)
      binding.invalidSource(`${binding.profile} has no top-level await`);
    if (state === REJECTED) forgetRejectionsWith(reason);
    return { promise, namespace, state, reason };
  } finally {
    depth--;
  }
}

/**
 * Runs `step` as the last of `count` microtasks in a row.
 * @param {number} count
 * @param {() => void} step
 */
function afterJobs(count, step) {
  binding.queueMicrotask(
    count > 1
      ? function moduleLoader() {
          afterJobs(count - 1, step);
        }
      : step,
  );
}

/** @type {Promise<unknown> | undefined} */
let mainEvaluation;
let isLoadingMain = false;

/** @param {string} path */
function runMain(path) {
  isLoadingMain = true;
  mainEvaluation = evaluate(path).promise;
  isLoadingMain = false;
  mainEvaluation.then(undefined, (error) => {
    forgetRejectionsWith(error);
    binding.noteGap('the main module throws, and Node takes some microtasks to notice');
    afterJobs(behaviours.mainModuleFailureJobs, () => raise(error));
  });
}

/** @param {string} path */
function requireModule(path) {
  /** @type {(code: string, message: string) => Error} */
  const refusal = (code, message) => Object.assign(new Error(message), { code });
  if (!behaviours.requiresEsModules)
    throw refusal('ERR_REQUIRE_ESM', `require() of ES Module ${path} not supported.`);
  if (depth > 0) binding.unsupported('require() of an ES module while another is being evaluated');
  const { namespace, state, reason } = evaluate(path);
  if (state === REJECTED) throw reason;
  if (state !== FULFILLED) binding.unsupported('require() of an ES module with top-level await');
  return namespace;
}

/** @type {Set<string>} */
const readFiles = new Set();
let hasCalledImport = false;

/**
 * @param {unknown} specifier
 * @param {string} parent
 */
function importModule(specifier, parent) {
  if (!behaviours.hasEsModules) binding.invalidSource(`${binding.profile} has no import()`);
  binding.noteGap("the timing of import() is only close to Node's");
  hasCalledImport = true;
  const [jobsBefore, jobsAfter] = behaviours.importJobs;
  return new Promise((resolve, reject) => {
    const name = resolveImport(`${specifier}`, parent, 'call');
    const run = () => {
      const { promise, namespace } = evaluate(name);
      /** @param {unknown} error */
      const fail = (error) => (
        forgetRejectionsWith(error),
        afterJobs(jobsAfter - 2, () => reject(error))
      );
      promise.then(() => afterJobs(jobsAfter - 2, () => resolve(namespace)), fail);
    };
    const start = () => afterJobs(jobsBefore + 1, run);
    if (behaviours.importPoolJobs === 0 || !name.startsWith('/') || readFiles.has(name))
      return start();
    binding.startPoolJobs(behaviours.importPoolJobs, true, start);
  });
}

let hasImportAssertions = false;

const hooks = {
  /** @type {(specifier: string, parent: string) => string} */
  resolveImport: (specifier, parent) => resolveImport(specifier, parent, 'statement'),

  /** @param {string} place Of an `import ... assert`. */
  noteImportAssertion(place) {
    hasImportAssertions = true;
    if (!behaviours.acceptsImportAssert)
      binding.invalidSource(
        `${place}: SyntaxError: ${binding.profile} has no \`import ... assert\``,
      );
  },

  /**
   * @param {string} name
   * @param {Record<string, string>} [attributes]
   */
  checkImportAttributes(name, attributes) {
    if (attributes && !hasImportAssertions && !behaviours.acceptsImportWith)
      binding.warn(`the script uses \`import ... with\`, which ${binding.profile} may not have`);
    const { type, ...others } = attributes ?? {};
    if (type !== (name.endsWith('.json') ? 'json' : undefined) || Object.keys(others).length > 0)
      binding.warn("Node needs { type: 'json' } on the import of a JSON file, and on no other");
  },

  /**
   * @param {string} name
   * @returns {{source: string} | {names: string[], load: () => unknown[]}}
   */
  describeModule(name) {
    readFiles.add(name);
    if (name.startsWith('data:')) return { source: sourceOfDataUrl(name) };
    if (name.startsWith('node:')) {
      const plain = name.slice('node:'.length);
      const exports = loadBuiltin(plain);
      const { importedNames } = require('node/imported_names');
      return synthetic(importedNames(plain, exports, hasCalledImport), () => exports);
    }
    const format = formatOf(name);
    if (format === 'module') return { source: String(binding.fileText(name)) };
    if (format === 'json') return synthetic([], () => commonjs.load(name, null));
    if (isLoadingMain && behaviours.commonJsImportMovesMain) {
      binding.warn(
        `an ES module imports a CommonJS file, so ${binding.profile} may run it in another phase`,
      );
    }
    return describeCommonJs(name);
  },

  /**
   * @param {Record<string, unknown>} meta
   * @param {string} name
   */
  fillImportMeta(meta, name) {
    /** @param {string} each */
    const urlOf = (each) => (each.startsWith('/') ? require('node/url').toHref(each) : each);
    Object.assign(meta, {
      dirname: folderOf(name),
      filename: name,
      main: name === binding.entry(),
    });
    meta.resolve = (/** @type {string} */ specifier) =>
      urlOf(resolveImport(specifier, name, 'call'));
    require('properties').defineLazy(meta, 'url', () => urlOf(name), true);
    guard(meta, 'import.meta');
  },
};

const mainIsUnsettled = () =>
  mainEvaluation !== undefined && binding.promiseState(mainEvaluation)[0] === PENDING;

module.exports = { hooks, importModule, mainIsUnsettled, requireModule, runMain };
