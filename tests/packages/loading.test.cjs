// Modules are found as real Node finds them, and a broken install is reported with file and line.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { nodeOf, project, run, tickwise } = require('./support.cjs');

/** Files that each export their own name. */
const named = (...names) =>
  Object.fromEntries(
    names.map((name) => [
      name,
      `${name.endsWith('.mjs') ? 'export default' : 'module.exports ='} '${name}';`,
    ]),
  );
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const requireEach = (specifiers) =>
  specifiers
    .map(
      (each) => `try { const found = require('${each}'); console.log(found.default || found); }
                 catch (error) { console.log('${each}', error.code); }`,
    )
    .join('\n');

function assertSameAsNode(cwd, entry, profile = 'node24') {
  const real = run(nodeOf(profile), [entry], cwd);
  assert.equal(real.status, 0, real.stderr);
  const modelled = tickwise(['run', entry, '--profile', profile], cwd);
  assert.equal(modelled.stdout, real.stdout, `${profile}: ${modelled.stderr}`);
}

const INSTALLED = within('node_modules', {
  'dual/package.json': {
    main: 'old',
    exports: {
      '.': { browser: './no.js', node: { import: './new.mjs', require: './new.js' } },
      './sync': { 'module-sync': './new.mjs', default: './old.js' },
      './parts/*': './lib/*.js',
      './parts/*.js': './lib/*.js',
      './parts/private/*': null,
      './fallback': ['bad', { worker: './no.js' }, './old.js'],
      './escape': '../plain/index.js',
      './lost': './lost.js',
    },
  },
  ...within('dual', named('old.js', 'new.js', 'new.mjs', 'lib/a.js', 'lib/private/b.js')),
  'plain/package.json': '\uFEFF{"main": "./lib/", "exports": null}',
  ...within('plain', named('lib/index.js', 'extra.js')),
  '@scope/outer/package.json': { exports: './main.js', type: 'commonjs' },
  '@scope/outer/main.js': "module.exports = ['outer', require('plain'), require('single')];",
  ...named('@scope/outer/node_modules/plain/index.js', 'single.js', 'events/index.js'),
});

test('require follows exports, imports, conditions and nested packages', (t) => {
  const root = project(t, {
    ...INSTALLED,
    'package.json': {
      name: 'app',
      exports: { './self': './src/own.js' },
      imports: { '#own/*': './src/*.js', '#dep': { node: 'plain', default: './no.js' } },
    },
    ...named('src/own.js'),
    'src/main.js':
      requireEach(
        `dual dual/sync dual/parts/a dual/parts/a.js dual/parts/private/b dual/fallback dual/escape
         dual/lost dual/old.js plain plain/extra plain/absent @scope/outer single
         events/ app/self app/other #own/own #dep #other absent @scope/absent`.split(/\s+/),
      ) + "\nconsole.log(typeof require('events'));",
  });
  for (const profile of ['node10', 'node18', 'node24'])
    assertSameAsNode(root, 'src/main.js', profile);
  assertSameAsNode(path.join(root, 'src'), 'main.js');
});

test('import takes its own conditions, and the names that Node finds in CommonJS', (t) => {
  const root = project(t, {
    ...INSTALLED,
    'node_modules/star/index.js': "module.exports = require('./inner');",
    'node_modules/star/inner.js': 'exports.found = 1; exports["hid" + "den"] = 2;',
    'main.mjs': `import dual from 'dual'; import plain from 'plain'; import * as star from 'star';
      import { createRequire } from 'node:module';
      console.log(dual, plain, star.found, star.hidden, createRequire(import.meta.url)('dual'));
      await import('absent').catch((error) => console.log(error.code));
      await import('plain/extra').catch((error) => console.log(error.code));`,
  });
  for (const profile of ['node18', 'node24']) assertSameAsNode(root, 'main.mjs', profile);
});

test('links of pnpm and of workspaces lead to one instance, from any folder', (t) => {
  const counter = 'module.exports = { count: 0 };';
  const root = project(t, {
    'node_modules/.pnpm/a@1/node_modules/a/index.js': "require('b').count++;",
    'node_modules/.pnpm/a@1/node_modules/b': '-> ../../b@1/node_modules/b',
    'node_modules/.pnpm/b@1/node_modules/b/index.js': counter,
    'node_modules/a': '-> .pnpm/a@1/node_modules/a',
    'node_modules/b': '-> .pnpm/b@1/node_modules/b',
    'node_modules/@work/lib': '-> ../../packages/lib',
    'node_modules/loop': '-> loop',
    'packages/lib/index.js': "require('../app/state').count++; module.exports = require('b');",
    'packages/app/state.js': counter,
    'packages/app/test/deep/main.js': `require('a');
      console.log(require('@work/lib') === require('../../../lib'), require('b'), require('../../state'));
      ${requireEach(['loop'])}`,
  });
  const entry = path.join(root, 'packages/app/test/deep/main.js');
  assertSameAsNode(root, entry);
  for (let cwd = path.dirname(entry); cwd.startsWith(root); cwd = path.dirname(cwd))
    assertSameAsNode(cwd, path.relative(cwd, entry));
});

test('an optional package that is not installed leaves a search complete', (t) => {
  const root = project(t, { 'main.js': requireEach(['absent']) });
  assert.equal(tickwise(['explore', 'main.js'], root).status, 0);
});

test('a package that only the running script names is a gap', (t) => {
  const root = project(t, { ...INSTALLED, 'main.js': "try { require(['plain'][0]); } catch {}" });
  const { status, stderr } = tickwise(['explore', 'main.js'], root);
  assert.equal(status, 3);
  assert.match(stderr, /Cannot find package 'plain'.*--file/);
});

test('what cannot be loaded is bad input, with its file and line', (t) => {
  const cases = {
    'a.js': [
      "\nrequire('absent');",
      /a\.js:2: Cannot find package 'absent', which is not installed/,
    ],
    'b.mjs': ["\n\nimport '@scope/absent/x';", /b\.mjs:3: Cannot find package '@scope\/absent'/],
    'c.mjs': ["import 'dual/old.js';", /c\.mjs:1: 'dual\/old\.js' is not among the "exports"/],
    'd.js': [
      "require('native');",
      /native\/index\.js:2: .* the native add-on '\.\/build\/binding'/,
    ],
    'e.js': ["(async () => {\nawait 0; require('absent'); })();", /e\.js:2: Cannot find package/],
    'f.js': ["\nrequire('broken');", /f\.js:2: The package\.json of 'broken' is not valid JSON/],
    'g.js': ["const net = require('net');\nnet.connect(1);", /g\.js:2: .* not model net\.connect/],
    'h.js': [
      "class A extends require('stream').Readable {}\nnew A();",
      /h\.js:\d: .* stream\.Readable/,
    ],
  };
  const root = project(t, {
    ...INSTALLED,
    'node_modules/native/index.js': "\nmodule.exports = require('./build/binding');",
    'node_modules/native/build/binding.node': '\x7fELF',
    'node_modules/broken/package.json': '{',
    ...Object.fromEntries(Object.entries(cases).map(([name, [source]]) => [name, source])),
  });
  for (const [name, [, message]] of Object.entries(cases)) {
    const { status, stderr } = tickwise(['explore', name], root);
    assert.match(stderr, message);
    assert.equal(status, 2, name);
  }
});
