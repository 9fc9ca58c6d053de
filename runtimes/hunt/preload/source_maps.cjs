// Turns a position in code that Node runs into one in the file that the user wrote, however that
// was compiled: ahead of time, by a loader, or by a runner in its own sandbox.
'use strict';
const { existsSync, readFileSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const vm = require('node:vm');

/** @typedef {import('./runners/index.cjs').Place} Place */
/** @typedef {{map: Module.SourceMap, base: URL}} Mapping */

/** @type {Map<string, string>} The code that was last compiled under each name. */
const compiled = new Map();
/** @type {Map<string, Mapping | undefined>} */
const mappings = new Map();
/** @type {Map<string, string>} */
const texts = new Map();

/**
 * @param {unknown} code
 * @param {any} options A name, or an object with one.
 */
function remember(code, options) {
  const name = typeof options === 'string' ? options : (options?.filename ?? options?.identifier);
  if (typeof code !== 'string' || typeof name !== 'string' || name.includes('/node_modules/'))
    return;
  compiled.set(name, code);
}

/**
 * @param {any} owner
 * @param {string} name Of a function or a class that takes code first.
 * @param {number} optionsAt
 */
function watchCompiler(owner, name, optionsAt) {
  if (!owner[name]) return;
  owner[name] = new Proxy(owner[name], {
    apply(target, self, given) {
      remember(given[0], given[optionsAt]);
      return Reflect.apply(target, self, given);
    },
    construct(target, given, newTarget) {
      remember(given[0], given[optionsAt]);
      return Reflect.construct(target, given, newTarget);
    },
  });
}

/** Node keeps source maps only when asked to, and never for the code of `vm`. */
function watchCompilers() {
  watchCompiler(Module.prototype, '_compile', 1);
  watchCompiler(vm, 'Script', 1);
  watchCompiler(vm, 'SourceTextModule', 1);
  watchCompiler(vm, 'runInThisContext', 1);
  watchCompiler(vm, 'runInContext', 2);
  watchCompiler(vm, 'compileFunction', 2);
}

/** @param {string} name A path, or a URL of a file. */
function pathOf(name) {
  return name.startsWith('file:') ? fileURLToPath(name) : name.replace(/\?[^/]*$/, '');
}

/** @param {string} file Gives no text if it cannot be read. */
function textOf(file) {
  let text = texts.get(file);
  if (text === undefined) {
    try {
      text = readFileSync(file, 'utf8');
    } catch {
      text = '';
    }
    texts.set(file, text);
  }
  return text;
}

/**
 * @param {string} name
 * @returns {Mapping | undefined}
 */
function findMapping(name) {
  const script = pathToFileURL(pathOf(name));
  const known = Module.findSourceMap(name);
  if (known) return { map: known, base: script };
  const code = compiled.get(name) ?? textOf(pathOf(name));
  const link = [...code.matchAll(/\/\/[#@] sourceMappingURL=(\S+)\s*$/gm)].at(-1)?.[1];
  if (!link) return undefined;
  const inline = /^data:[^,]*base64,(.*)/.exec(link)?.[1];
  const base = inline ? script : new URL(link, script);
  const payload = JSON.parse(
    inline ? Buffer.from(inline, 'base64').toString() : textOf(fileURLToPath(base)),
  );
  const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, '/') : '';
  return { map: new Module.SourceMap(payload), base: new URL(root, base) };
}

/**
 * @param {string} name
 * @param {number} line
 * @param {number} column
 * @returns {Place | undefined}
 */
function mapped(name, line, column) {
  if (!mappings.has(name)) {
    mappings.set(name, undefined);
    mappings.set(name, findMapping(name));
  }
  const mapping = mappings.get(name);
  const entry = mapping?.map.findEntry(line - 1, column - 1);
  if (!mapping || !entry || !('originalSource' in entry) || !entry.originalSource) return undefined;
  const source = entry.originalSource;
  const file = source.startsWith('file:')
    ? fileURLToPath(source)
    : path.resolve(fileURLToPath(new URL('.', mapping.base)), source);
  // Some compilers name the source from a folder of their own choice.
  const place = { file, line: entry.originalLine + 1 };
  if (existsSync(file)) return place;
  return path.basename(file) === path.basename(pathOf(name))
    ? { ...place, file: pathOf(name) }
    : undefined;
}

/**
 * Some tools keep their maps to themselves, and only use them to write stack traces.
 *
 * @param {NodeJS.CallSite} frame
 * @returns {Place | undefined}
 */
function asInStackTraces(frame) {
  const trace = Error.prepareStackTrace?.(new Error(), [frame]);
  const [, name, line] = /[ (]((?:file:\/\/)?\/.*):(\d+):\d+\)?$/.exec(String(trace)) ?? [];
  return name && existsSync(pathOf(name)) ? { file: pathOf(name), line: Number(line) } : undefined;
}

/**
 * @param {NodeJS.CallSite} frame
 * @returns {Place} The frame's own position, if its script has no map that can be read.
 */
function originalPlace(frame) {
  const name = frame.getFileName() ?? '';
  const line = frame.getLineNumber() ?? 0;
  const own = { file: pathOf(name), line };
  try {
    return mapped(name, line, frame.getColumnNumber() ?? 0) ?? asInStackTraces(frame) ?? own;
  } catch {
    return own;
  }
}

module.exports = { watchCompilers, originalPlace, pathOf, textOf };
