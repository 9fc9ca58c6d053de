import assert from 'node:assert/strict';
import { RACE, testdata, write } from '../support/command.js';
import {
  boxOf,
  click,
  count,
  output,
  pageTest,
  press,
  queues,
  read,
  tab,
  text,
  texts,
  until,
  view,
} from '../support/page.js';

const currentLine = async () => (await texts('.source .current .number')).join();

pageTest('a script is stepped through, forwards and back', async () => {
  await view(write('race.js', RACE));
  const later = { timers: ['timer'], immediates: ['check'] };
  const steps = [
    ['main', '', { nextTick: ['tick'], microtasks: ['job'], ...later }, 'main'],
    ['main', '3', { microtasks: ['job'], ...later }, 'main tick'],
    ['main', '4', later, 'main tick promise'],
    ['check', '2', { timers: ['timer'] }, 'main tick promise immediate'],
    ['timers', '1', {}, 'main tick promise immediate timeout'],
  ];
  const state = async () => [
    await text('.phases [aria-current]'),
    await currentLine(),
    await queues(),
    (await output()).join(' '),
  ];

  for (const expected of steps) {
    assert.deepEqual(await state(), expected);
    await press('ArrowRight');
  }
  assert.equal(await text('#position'), 'Step 5 of 5');
  assert.match(await text('.ending'), /exit code 0/);
  for (const expected of steps.toReversed()) {
    assert.deepEqual(await state(), expected);
    await press('ArrowLeft');
  }
  assert.equal(await text('#position'), 'Step 1 of 5');
});

pageTest("a program's callback lies in its phase's lane, linked to its scheduler", async () => {
  await view(testdata('read.yaml'));
  await click('.box[data-kind="immediate"]');
  assert.equal(await text('.running'), 'immediate “check”');
  assert.equal(await text('.source .current code'), '      - set_immediate: {log: check}');
  const lane = await boxOf(`.lane:nth-child(${(await texts('.lane')).indexOf('check') + 1})`);
  const box = await boxOf('.box.current');
  assert.ok(lane.top < box.top && box.bottom < lane.bottom);
  assert.deepEqual(await read('.edge.incoming', 'dataset.from'), ['2']);

  await press('s');
  assert.equal(await text('.running'), 'I/O “read”');
  assert.deepEqual(await texts('.chip.cancelled .name'), ['too slow']);
  await click('.scheduler');
  assert.deepEqual(await queues(), { timers: ['too slow'], 'I/O': ['read'] });
});

pageTest('an interval waits again, with its delay, after each run but its last', async () => {
  const source =
    'let n = 0; const i = setInterval(function beat() { if (++n == 2) clearInterval(i); }, 5);';
  await view(write('beat.js', source));
  await press('ArrowRight');
  assert.deepEqual(await texts('.chip span'), ['beat', '5 ms', 'line 1']);
  await press('End');
  assert.deepEqual(await queues(), {});
});

pageTest('timers show their delay and their file', async () => {
  for (const folder of ['cache', 'queue']) {
    write(`${folder}/index.js`, 'module.exports = (ms) => setTimeout(function retry() {}, ms);');
  }
  const source = `require('./cache')(30); require('./queue')(30); require('./queue')(1500);
setTimeout(() => {}, 0);`;
  await view(write('timers.js', source));
  assert.deepEqual(await texts('.chip span'), [
    ...['retry', '30 ms', 'cache/index.js:1'],
    ...['retry', '30 ms', 'queue/index.js:1'],
    ...['retry', '1,500 ms', 'queue/index.js:1'],
    ...['timers.js:2', '1 ms'],
  ]);
});

pageTest('a line that two callbacks write is one line', async () => {
  const source = `process.stdout.write('a'); console.error('oh'); setImmediate(() => console.log('b'));`;
  await view(write('pieces.js', source));
  assert.deepEqual(await output(), ['a', 'oh']);
  await press('End');
  assert.deepEqual(await output(), ['ab', 'oh']);
  assert.deepEqual(await texts('.stderr'), ['oh']);
});

pageTest('the source follows a callback into its file, however that was saved', async () => {
  write('lib.js', '\ufeff// é\r\nsetImmediate(() => {});\r\n');
  write('notes.txt', 'private notes');
  await view(write('app.js', "require('./lib.js');"), '--file', 'lib.js', '--file', 'notes.txt');
  await press('End');
  assert.deepEqual(await texts('.source code'), ['// é', 'setImmediate(() => {});']);
  assert.equal(await currentLine(), '2');
  assert.equal(await text('.running'), 'immediate from lib.js:2');
  assert.doesNotMatch(await text('html'), /private notes/);
});

pageTest('the continuation of an await has its file, line and function', async () => {
  write('load.js', 'exports.load = async function load() {\n  await null;\n  return 1;\n};');
  await view(write('awaits.js', "require('./load.js').load();"));
  await press('ArrowRight');
  assert.equal(await text('.running'), 'microtask “load” from load.js:2');
  assert.equal(await text('.source .current code'), '  await null;');
});

pageTest('a callback that throws is marked, with all of its error in view', async () => {
  const source = `process.once('uncaughtException', () => {});
setImmediate(function first() { throw 'a handled one'; });
setImmediate(function second() {
  throw new RangeError('${'word '.repeat(40)}${'x'.repeat(120)}\\nend');
});`;
  await view(write('throws.js', source));
  assert.deepEqual(await texts('.box.failed .label'), ['first', 'second']);
  assert.equal(await count('.failure'), 0);
  await click('.box.failed');
  assert.equal(await text('.failure pre'), 'a handled one');
  await click('.fails .link');
  assert.equal(await text('.failure strong'), 'It throws (line 4)');
  assert.match(await text('.failure pre'), /^RangeError: (word ){40}x{120}\nend$/);
  assert.deepEqual(
    await read('.failure pre', 'scrollWidth'),
    await read('.failure pre', 'clientWidth'),
  );
  assert.equal(await text('.source .failed .number'), '4');
});

pageTest('10,000 events are all reachable, and only those in view are drawn', async () => {
  const source =
    'for (let i = 2; i <= 10000; i++) setImmediate(function job() { console.log(i); });';
  await view(write('many.js', source));
  assert.equal(await text('.more'), 'and 9,987 more');
  await press('End', 'Shift+ArrowLeft');
  assert.equal(await text('#position'), 'Step 9,990 of 10,000');
  assert.equal(await text('.output .current'), '9990');
  assert.deepEqual(await read('.box.current', 'dataset.step'), ['9990']);
  assert.ok((await count('body *')) < 1000);

  await tab.evaluate(() => document.querySelector('.output .lines').scrollTo(0, 0));
  await until(async () => (await output()).includes('2'));
  await click('.overview');
  assert.match(await text('#position'), /^Step (4,9|5,0)\d\d /);
});

pageTest('an endless script gives a page that says where it was stopped', async () => {
  await view(write('endless.js', 'setInterval(() => {}, 5);'), '--max-callbacks', '50');
  await press('End');
  assert.match(await text('.ending'), /stopped here: .* 50 callbacks/);
  assert.match(await text('.verdict'), /incomplete/);
});
