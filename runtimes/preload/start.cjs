// Loaded with `node --require`. Signals the preloaded library just before the main script's first
// line, which is where a witness begins. Node 8 must be able to run this file.
'use strict';

const fs = require('fs');
const Module = require('module');
const path = require('path');
const url = require('url');
const vm = require('vm');

// The library sees the read. The script's own child processes get neither variable.
const SIGNAL = `
  void process.env.TICKWISE_PLAN;
  delete process.env.TICKWISE_PLAN;
  delete process.env.LD_PRELOAD;
  process.emit('tickwise:start');
`;

/**
 * @param {string} folder
 * @returns {string | undefined} The "type" of the nearest package.json.
 */
function packageType(folder) {
  const file = path.join(folder, 'package.json');
  if (fs.existsSync(file)) {
    return JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '')).type;
  }
  return folder === path.dirname(folder) ? undefined : packageType(path.dirname(folder));
}

const TYPESCRIPT = /\.[cm]?ts$/;

/** @param {string} file */
function javaScriptOf(file) {
  const source = fs.readFileSync(file, 'utf8').replace(/^\uFEFF?#!/, '//');
  if (!TYPESCRIPT.test(file) || !Module.stripTypeScriptTypes) return source;
  // The script would hear its warning that this function is experimental.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return Module.stripTypeScriptTypes(source, { mode: process.features.typescript || 'strip' });
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** @param {string} file */
function parsesAsCommonJs(file) {
  const source = javaScriptOf(file);
  try {
    return Boolean(new vm.Script(Module.wrap(source)));
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

/** @param {string} file */
function isEsModule(file) {
  if (parseInt(process.versions.node, 10) < 12 || /\.c[jt]s$/.test(file)) return false;
  if (/\.m[jt]s$/.test(file)) return true;
  const type = packageType(path.dirname(file));
  return type ? type === 'module' : !parsesAsCommonJs(file);
}

/**
 * Loading ES modules can take turns of the loop, but a whole graph is then evaluated in one go. So
 * the signal goes in a module of its own, which is evaluated first.
 * @param {string} file
 * @returns {string} The path of the module to start in its place.
 */
function withSignalFirst(file) {
  const entry = path.join(__dirname, 'entry.mjs');
  const target = JSON.stringify(url.pathToFileURL(file).href);
  fs.writeFileSync(path.join(__dirname, 'signal.mjs'), SIGNAL);
  fs.writeFileSync(entry, `import './signal.mjs';\nimport ${target};\n`);
  return entry;
}

/** @param {string} main */
function prepare(main) {
  // A test runner keeps the clocks that it finds, and must not use up the script's readings.
  if (process.env.TICKWISE_MOCHA_TIMEOUT) require('./mocha.cjs');
  if (process.env.NODE_OPTIONS === '--test-reporter=tap') require('node:test');

  // Only a witness has readings.
  if (fs.existsSync(path.join(__dirname, 'readings.json'))) require('./script_values.cjs');

  if (TYPESCRIPT.test(main) && !process.features.typescript) {
    vm.runInThisContext(SIGNAL);
    fs.writeSync(2, `Node ${process.version} cannot run TypeScript. That takes 22.18 or later.\n`);
    process.exit(1);
  } else if (isEsModule(main)) {
    const { runMain } = Module;
    Object.assign(Module, { runMain: () => runMain(withSignalFirst(main)) });
  } else {
    vm.runInThisContext(SIGNAL);
  }
}

// A Worker inherits the flag that loads this file, and has no script in its arguments yet.
if (process.argv[1] !== undefined) prepare(fs.realpathSync(process.argv[1]));
