// Tells the code of test runners from the code under test. A delay in a runner, or in the compiler
// and the worker pool that it uses, tests nothing of the user's.
'use strict';

const PACKAGES = [
  // Mocha
  'mocha',
  'ts-mocha',
  'workerpool',
  // Jest
  'jest',
  'jest-(?!websocket-mock|fetch-mock)[^/]+',
  '@jest/[^/]+',
  'babel-jest',
  'ts-jest',
  'expect',
  // Vitest
  'vitest',
  '@vitest/[^/]+',
  'vite',
  'vite-node',
  'tinypool',
  'rolldown',
  // Runners that are judged by their exit code
  'ava',
  'jasmine(-core)?',
  'qunit',
  'tape?',
  '@tapjs/[^/]+',
  'uvu',
  // Compilers
  'tsx',
  'ts-node',
  'esbuild',
  '@babel/register',
  '@swc(-node)?/(core|jest|register)',
  'pirates',
  // Coverage and package managers
  'c8',
  'nyc',
  'npm',
  'pnpm',
  'yarn',
  'corepack',
];

// Only the innermost package counts, except that npm keeps its own dependencies inside itself.
const RUNNER_CODE = new RegExp(
  `^node:internal/test_runner/|/node_modules/(npm/|(${PACKAGES.join('|')})/(?!(.*/)?node_modules/))`,
);

/** @param {string} file A path or a URL. */
function isRunnerCode(file) {
  return RUNNER_CODE.test(file);
}

module.exports = { isRunnerCode };
