// TypeScript runs as Node runs it, and every message speaks of the user's lines.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { nodeOf, project, run, tickwise } = require('./support.cjs');

const explore = (entry, cwd) => JSON.parse(tickwise(['explore', entry, '--json'], cwd).stdout);

const RACE = `interface Named {
  name: string;
}
declare namespace Outer { namespace Inner { const unused: number; } }
namespace Types { export type Log = <T extends Named,>(what: T) => void; }
const log: Types.Log = ({ name }) => console.log(name satisfies string);
abstract class Base<T> { declare absent: T; protected readonly kept?: T; abstract m(): void; }
log({ name: Object.keys(new (Base as any)())[0]! });
Promise.resolve().then((): void => log({ name: 'promise' }));
process.nextTick(log, { name: 'tick' } as Named);
setTimeout(log, 1, { name: 'timeout' });
setImmediate(log, { name: 'immediate' });
`;

test('each order of each kind of file replays on real Node', (t) => {
  const files = {
    'plain.ts': `#!/usr/bin/env node\n${RACE}`.replaceAll('\n', '\r\n'),
    'detected.ts': `import { type A, b } from './lib.mts';\nimport type C from 'absent';\nb;${RACE}`,
    'lib.mts': 'export type A = 1; export const b: A = 1;',
    'common.cts': RACE,
    'module.mts': RACE,
  };
  const root = project(t, files);
  for (const entry of ['plain.ts', 'detected.ts', 'common.cts', 'module.mts']) {
    const { orders, complete, assumptions } = explore(entry, root);
    assert.deepEqual([orders.length, complete, assumptions], [2, true, []], entry);
    for (const { witness } of orders) {
      const replay = tickwise(
        ['replay', entry, '--witness', witness, '--node', nodeOf('node24')],
        root,
      );
      assert.equal(replay.status, 0, `${entry}: ${replay.stderr}`);
    }
  }
});

test('what needs a compiler runs too, under a stated assumption', (t) => {
  const sources = {
    'enum.ts': 'enum Colour { Red, Green = 5 } console.log(Colour.Green, Colour[0]);',
    'fields.ts': 'class A { constructor(private a: number) {} } console.log(new A(1));',
  };
  const root = project(t, sources);
  for (const entry of Object.keys(sources)) {
    const { orders, assumptions } = explore(entry, root);
    const real = run(nodeOf('node24'), ['--experimental-transform-types', entry], root);
    assert.deepEqual(orders[0].lines, [real.stdout.trim()]);
    assert.match(assumptions.join(), /TypeScript, which node24 cannot run as it is/);
  }
});

test('imports may be written as for tsc', (t) => {
  const files = {
    'main.ts': `import { Shape, area } from './shapes'; import { unit } from './units.js';
      import { computed } from 'old'; const square: Shape = { side: 2 };
      console.log(area(square), unit, computed);`,
    'shapes/index.ts':
      'export interface Shape { side: number } export const area = (s: Shape) => s.side * s.side;',
    'units.ts': "export const unit: string = 'cm';",
    'node_modules/old/index.js': "exports['com' + 'puted'] = true;",
  };
  for (const type of [undefined, 'commonjs', 'module']) {
    const { orders, assumptions } = explore(
      'main.ts',
      project(t, { ...files, 'package.json': { type } }),
    );
    assert.deepEqual(orders[0].lines, ['4 cm true'], type);
    assert.equal(assumptions.length, 1);
  }
});

test("messages and the page name the user's lines", (t) => {
  const types = 'type Long = {\n  a: 1;\n};\n';
  const cases = {
    'type.ts': ['let a: Array<;', /type\.ts:4:\d+: SyntaxError/],
    'code.ts': ['let a: 1; let a: 2;', /code\.ts:4: SyntaxError/],
    'space.ts': ['namespace A { export const b = 1; }', /space\.ts:4:1: .* namespace/],
    'throws.ts': ["throw new Error('no' as string);", /throws\.ts:4:/],
    'saved.ts': ['let a: ;', /saved\.ts:4:8: SyntaxError/],
    'deep.ts': [`let a = ${'<T>(b = '.repeat(40)}`, /deep\.ts:\d+:\d+: /],
  };
  const root = project(t, {
    ...Object.fromEntries(Object.entries(cases).map(([name, [line]]) => [name, types + line])),
    'saved.ts': `\uFEFF${types}${cases['saved.ts'][0]}`.replaceAll('\n', '\r'),
    'race.ts': RACE,
  });
  for (const [name, [, message]] of Object.entries(cases))
    assert.match(tickwise(['run', name], root).stderr, message);

  const trace = tickwise(['run', 'race.ts', '--trace'], root);
  assert.match(trace.stdout + trace.stderr, /race\.ts:11\b/);
  assert.equal(tickwise(['view', 'race.ts', '-o', 'page.html'], root).status, 0);
  assert.match(fs.readFileSync(path.join(root, 'page.html'), 'utf8'), /name satisfies string/);
});
