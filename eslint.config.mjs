import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['bazel-*', 'clients/node/dist', 'clients/node/src/generated'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['cli/view/**/*.js', 'examples/page.js'],
    languageOptions: { sourceType: 'module', globals: globals.browser },
  },
  {
    files: ['engine/js/std_test/members/page_owners.js', 'tests/verdicts/testdata/**/browser/*.js'],
    languageOptions: { globals: globals.browser },
  },
  ...typescript.configs.strict.map((config) => ({ ...config, files: ['**/*.{ts,mts}'] })),
  {
    // Scripts under test do odd things on purpose.
    files: ['**/samples/**', '**/testdata/**', 'examples/**'],
    rules: { 'no-empty': 'off', 'no-sparse-arrays': 'off', 'no-unused-vars': 'off' },
  },
  {
    files: ['tests/verdicts/testdata/**'],
    rules: { 'no-prototype-builtins': 'off', 'no-var': 'off' },
  },
  { files: ['conformance/needs/probe.js'], languageOptions: { sourceType: 'script' } },
];
