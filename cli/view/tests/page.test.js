import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { inScratch, testdata, tickwise, write } from './command.js';

const RACE = `setTimeout(function timer() { console.log('timeout'); }, 0);
setImmediate(function check() { console.log('immediate'); });
process.nextTick(function tick() { console.log('tick'); });
Promise.resolve().then(function job() { console.log('promise'); });
console.log('main');
`;

let browser;
before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.TICKWISE_CHROMIUM,
    args: ['--disable-gpu', '--disable-quic'],
  });
});
after(() => browser.close());

// The test fails if the page reports an error or asks for anything but itself.
async function view(t, args, options = {}) {
  const made = tickwise('view', ...args, '-o', 'page.html');
  assert.equal(made.status, 0, made.stderr);
  const url = pathToFileURL(inScratch('page.html')).href;
  const page = await browser.newPage({ offline: true, ...options });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  page.on(
    'request',
    (r) => r.url() === url || r.url().startsWith('data:') || problems.push(r.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

const texts = (scope, selector) => scope.locator(selector).allTextContents();
const text = (scope, selector) => scope.locator(selector).textContent();
const output = (scope) => texts(scope, '.output .row');

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function state(scope) {
  const queues = {};
  for (const queue of await scope.locator('.queue:has(.chip)').all()) {
    queues[await text(queue, 'dt')] = await texts(queue, '.chip:not(.cancelled)');
  }
  return {
    phase: await text(scope, '.phases [aria-current]'),
    line: (await texts(scope, '.source .current .number')).join(),
    queues,
    output: await output(scope),
  };
}

test('a script is stepped through, forwards and back', async (t) => {
  const page = await view(t, [write('race.js', RACE)]);
  const later = { timers: ['timer'], immediates: ['check'] };
  const steps = [
    ['main', '', { nextTick: ['tick'], microtasks: ['job'], ...later }, 'main'],
    ['main', '3', { microtasks: ['job'], ...later }, 'main tick'],
    ['main', '4', later, 'main tick promise'],
    ['check', '2', { timers: ['timer'] }, 'main tick promise immediate'],
    ['timers', '1', {}, 'main tick promise immediate timeout'],
  ].map(([phase, line, queues, lines]) => ({ phase, line, queues, output: lines.split(' ') }));

  for (const expected of steps) {
    assert.deepEqual(await state(page), expected);
    await press(page, 'ArrowRight');
  }
  assert.equal(await text(page, '#position'), 'Step 5 of 5');
  assert.match(await text(page, '.ending'), /exit code 0/);
  for (const expected of steps.toReversed()) {
    assert.deepEqual(await state(page), expected);
    await press(page, 'ArrowLeft');
  }
  assert.equal(await text(page, '#position'), 'Step 1 of 5');
});

test('every order is listed with its stall and reason, and can be picked', async (t) => {
  const page = await view(t, [write('race.js', RACE)]);
  assert.equal(await text(page, '.verdict'), '2 orders; no other is possible.');
  assert.deepEqual(await texts(page, '.stall'), ['no stall', '1 ms of stall']);
  assert.match(await text(page, '.reason'), /^if 1 ms passes before the timer from \S+:1 fires/);

  await page.locator('.order').nth(1).click();
  await press(page, 'End');
  assert.deepEqual((await output(page)).slice(3), ['timeout', 'immediate']);
  assert.equal(await text(page, '.summary'), 'order 2 of 2 listed: 1 ms of stall');
  await press(page, 'p');
  assert.deepEqual((await output(page)).slice(3), ['immediate', 'timeout']);
});

test('--witness opens on its order', async (t) => {
  const { orders } = JSON.parse(tickwise('explore', write('race.js', RACE), '--json').stdout);
  const page = await view(t, ['race.js', '--witness', orders[1].witness]);
  await press(page, 'End');
  assert.deepEqual(await output(page), orders[1].lines);
});

test('a bounded or unfinished search claims no guarantee', async (t) => {
  const bounded = await view(t, [write('race.js', RACE), '--max-stall', '0']);
  assert.match(await text(bounded, '.verdict'), /^1 order within 0 ms of stall; more may/);
  const unfinished = await view(t, ['race.js', '--max-paths', '1']);
  assert.match(await text(unfinished, '.verdict'), /so far\. The search is incomplete/);
});

test("a program's callback lies in its phase's lane, linked to its scheduler", async (t) => {
  const page = await view(t, [testdata('read.yaml')]);
  await page.locator('.box', { hasText: 'check' }).click();
  assert.equal(await text(page, '.running'), 'immediate “check”');
  assert.equal(await text(page, '.source .current code'), '      - set_immediate: {log: check}');
  const lane = await page.locator('.lane', { hasText: 'check' }).boundingBox();
  const box = await page.locator('.box.current').boundingBox();
  assert.ok(lane.y < box.y && box.y + box.height < lane.y + lane.height);
  assert.equal(await page.locator('.edge.incoming').getAttribute('data-from'), '2');

  await press(page, 's');
  assert.equal(await text(page, '.running'), 'I/O “read”');
  assert.deepEqual(await texts(page, '.chip.cancelled'), ['too slow']);
  await page.locator('.scheduler').click();
  assert.deepEqual((await state(page)).queues, { timers: ['too slow'], 'I/O': ['read'] });
});

test('an interval waits again after each run but its last', async (t) => {
  const source =
    'let n = 0; const i = setInterval(function beat() { if (++n == 2) clearInterval(i); }, 5);';
  const page = await view(t, [write('beat.js', source)]);
  await press(page, 'ArrowRight');
  assert.deepEqual((await state(page)).queues, { timers: ['beat'] });
  await press(page, 'End');
  assert.deepEqual((await state(page)).queues, {});
});

test('a line that two callbacks write is one line', async (t) => {
  const source = `process.stdout.write('a'); console.error('oh'); setImmediate(() => console.log('b'));`;
  const page = await view(t, [write('pieces.js', source)]);
  assert.deepEqual(await output(page), ['a', 'oh']);
  await press(page, 'End');
  assert.deepEqual(await output(page), ['ab', 'oh']);
  assert.deepEqual(await texts(page, '.stderr'), ['oh']);
});

test('the source follows a callback into its file, however that was saved', async (t) => {
  write('lib.js', '\ufeff// é\r\nsetImmediate(() => {});\r\n');
  write('notes.txt', 'private notes');
  write('app.js', "require('./lib.js');");
  const page = await view(t, ['app.js', '--file', 'lib.js', '--file', 'notes.txt']);
  await press(page, 'End');
  assert.deepEqual(await texts(page, '.source code'), ['// é', 'setImmediate(() => {});']);
  assert.equal((await state(page)).line, '2');
  assert.equal(await text(page, '.running'), 'immediate from line 2');
  assert.doesNotMatch(await page.content(), /private notes/);
});

test('two profiles stand side by side, with their parting marked', async (t) => {
  const source = `setImmediate(function a() { process.nextTick(function tick() { console.log('tick'); }); });
setImmediate(function b() { console.log('b'); });`;
  const page = await view(t, [write('upgrade.js', source), '--profiles', 'node10,node24']);
  const [left, right] = await page.locator('.side').all();
  assert.equal((await left.boundingBox()).y, (await right.boundingBox()).y);
  assert.equal(
    await text(page, '#comparison'),
    'These runs part at step 3: node10 runs immediate “b” from line 2, while node24 runs ' +
      'nextTick “tick” from line 1. Their output differs from line 1.',
  );
  assert.deepEqual(await texts(page, '.only'), ['only on node10', 'only on node24']);
  await press(page, 'd');
  assert.deepEqual(await texts(page, '.row.parting'), ['b', 'tick']);
  assert.equal(await page.locator('.parting[data-at="3"]').count(), 2);

  const alike = await view(t, ['upgrade.js', '--profiles', 'node22,node24']);
  assert.match(await text(alike, '#comparison'), /same callbacks in the same order/);
  assert.equal(await alike.locator('.only, .parting[data-at]').count(), 0);
});

test('source, labels, output and file names stay text', async (t) => {
  const markup = '</script><!--<script><b id=made>&amp; "DATA" /* STYLE */';
  const source = `setImmediate({ ['${markup}']() { console.log('${markup}'); } }['${markup}']);`;
  const program = JSON.stringify({ main: [{ set_immediate: { log: markup } }] });
  for (const file of [write('<b id=made>.js', source), write('<b id=made>.json', program)]) {
    const page = await view(t, [file]);
    await press(page, 'End');
    assert.deepEqual(await output(page), [markup]);
    assert.ok((await text(page, '.running')).includes(markup));
    assert.ok((await text(page, '.source .current')).includes('</script><!--<script><b id=made>'));
    assert.equal(await text(page, '#name'), file);
    assert.equal(await page.locator('#made').count(), 0);
  }
});

test('10,000 events are all reachable, and only those in view are drawn', async (t) => {
  const source =
    'for (let i = 2; i <= 10000; i++) setImmediate(function job() { console.log(i); });';
  const page = await view(t, [write('many.js', source)]);
  assert.equal(await text(page, '.more'), 'and 9,987 more');
  await press(page, 'End', 'Shift+ArrowLeft');
  assert.equal(await text(page, '#position'), 'Step 9,990 of 10,000');
  assert.equal(await text(page, '.output .current'), '9990');
  assert.equal(await page.locator('.box.current').getAttribute('data-step'), '9990');
  assert.ok((await page.locator('body *').count()) < 1000);

  await page.locator('.output .lines').evaluate((list) => list.scrollTo(0, 0));
  await page.locator('.output .row', { hasText: /^2$/ }).waitFor();
  await page.locator('.overview').click();
  assert.match(await text(page, '#position'), /^Step (4,9|5,0)\d\d /);
});

test('an order that does not fit in the page is listed with its witness', async (t) => {
  const source = `console.error('x'.repeat(9e5));
for (const name of 'abc') require('fs').stat('.', () => console.log(name));`;
  const page = await view(t, [write('large.js', source)]);
  const { orders } = JSON.parse(tickwise('explore', 'large.js', '--json').stdout);
  assert.equal(await page.locator('.order').count(), 6);
  assert.deepEqual(
    await texts(page, '.order:disabled + .untraced code'),
    orders.slice(3).map(({ witness }) => `--profile node24 --witness ${witness}`),
  );
});

test('an endless script gives a page that says where it was stopped', async (t) => {
  const page = await view(t, [
    write('endless.js', 'setInterval(() => {}, 5);'),
    '--max-callbacks',
    '50',
  ]);
  await press(page, 'End');
  assert.match(await text(page, '.ending'), /stopped here: .* 50 callbacks/);
  assert.match(await text(page, '.verdict'), /incomplete/);
});

test('the page fits a phone, and follows the colour scheme', async (t) => {
  for (const [colorScheme, isDark] of [
    ['light', false],
    ['dark', true],
  ]) {
    const options = { colorScheme, viewport: { width: 360, height: 740 } };
    const page = await view(t, [write('race.js', RACE), '--profiles', 'node10,node24'], options);
    await page.locator('#forward').click();
    assert.equal(await text(page, '#position'), 'Step 2 of 5');
    const { width, ink, paper } = await page.locator('body').evaluate((body) => {
      const { color, backgroundColor } = body.ownerDocument.defaultView.getComputedStyle(body);
      const red = (rgb) => Number(/\d+/.exec(rgb));
      return { width: body.scrollWidth, ink: red(color), paper: red(backgroundColor) };
    });
    assert.equal(width, 360);
    assert.ok((isDark ? ink - paper : paper - ink) > 150);
  }
});

test('bad input writes no page and loses no file', () => {
  write('race.js', RACE);
  for (const [args, message] of [
    [[write('broken.js', 'setTimeout(')], /broken\.js:1/],
    [['race.js', '--profiles', 'node24'], /two names/],
    [['race.js', '--profiles', 'node24,node99'], /node99/],
    [['race.js', '--witness', 'nonsense'], /witness/],
  ]) {
    const { status, stderr } = tickwise('view', ...args, '-o', 'none.html');
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.ok(!existsSync(inScratch('none.html')));
  }
  assert.equal(tickwise('view', 'race.js', '-o', './race.js').status, 2);
  assert.equal(readFileSync(inScratch('race.js'), 'utf8'), RACE);
});
