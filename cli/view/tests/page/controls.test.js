import assert from 'node:assert/strict';
import { RACE, write } from '../support/command.js';
import {
  boxOf,
  click,
  count,
  focus,
  hasFocus,
  load,
  open,
  output,
  pageTest,
  press,
  resize,
  tab,
  text,
  until,
  view,
} from '../support/page.js';

const addressIs = (hash) => until(async () => (await tab.evaluate(() => location.hash)) === hash);

pageTest('a reload or a link comes back to the same order and step', async () => {
  const url = await view(write('race.js', RACE));
  const place = async () => `${await text('.summary')}; ${await text('#position')}`;
  await press('n', 'End', 'ArrowLeft');
  await addressIs('#order=2&step=4');
  await load(tab.reload);
  assert.equal(await place(), 'order 2 of 2 listed: 1 ms of stall; Step 4 of 5');

  await tab.goTo(`${url}#order=9&step=x`);
  await until(async () => (await place()) === 'order 1 of 2 listed: no stall; Step 1 of 5');

  await view('race.js', '--profiles', 'node22,node24');
  await open('#order=1,2&step=99');
  assert.match(await text('.side + .side .summary'), /^order 2 /);
  await press('ArrowLeft');
  await addressIs('#order=1,2&step=4');
});

pageTest('the focus stays where the keyboard has chosen something', async () => {
  await view(write('race.js', RACE));
  await focus('.order');
  await press('Tab', 'Enter');
  assert.ok(await hasFocus('li:nth-child(2) .order[aria-pressed="true"]'));
  await press('p');
  assert.ok(await hasFocus('li:nth-child(1) .order[aria-pressed="true"]'));

  await focus('.chip[data-kind="immediate"]');
  await press('ArrowRight');
  assert.ok(await hasFocus('.chip[data-kind="immediate"]'));
  await press('Enter');
  assert.equal(await text('.running'), 'immediate “check” from line 2');
  assert.ok(await hasFocus('.queue[data-key="immediates"]'));

  await focus('.scheduler');
  await press('ArrowLeft');
  assert.ok(await hasFocus('.scheduler'));
  await press('Enter');
  assert.ok(await hasFocus('.sentence'));
});

pageTest("a phone's slider is as wide as the page", async () => {
  await view(write('long.js', 'for (let i = 1; i < 1000; i++) setImmediate(() => {});'));
  await resize('phone');
  assert.ok((await boxOf('#slider')).width > 0.9 * (await boxOf('body')).width);
  await click('#slider', 0.75);
  assert.match(await text('#position'), /^Step 7\d\d of 1,000/);
});

pageTest('long labels stay inside their boxes, in any script', async () => {
  const labels = [
    '読み込みが終わったら設定を保存する'.repeat(3),
    '👩‍👩‍👧🎉'.repeat(12),
    'W'.repeat(90),
  ];
  const main = labels.map((log) => ({ set_timeout: { delay_ms: 5, log } }));
  await view(write('長い名前のプログラム.json', JSON.stringify({ main })));
  await press('ArrowRight');
  // Text that is too long for its element must be cut off there, and the element must fit.
  const findSpills = () =>
    [...document.querySelectorAll('.box .label, .chip .name, .running')]
      .filter((label) => {
        const frame =
          label.closest('.box, .panel').querySelector(':scope > rect') ?? label.closest('.panel');
        const spills =
          label.clientWidth > 0 &&
          label.scrollWidth > label.clientWidth &&
          getComputedStyle(label).textOverflow !== 'ellipsis';
        return (
          spills || label.getBoundingClientRect().right > frame.getBoundingClientRect().right + 1
        );
      })
      .map((label) => label.textContent);
  for (const size of ['desktop', 'phone']) {
    await resize(size);
    assert.ok((await count('.box .label')) >= 3);
    assert.deepEqual(await tab.evaluate(findSpills), []);
  }
});

pageTest('source, labels, output, errors and file names stay text', async () => {
  const markup = '</script><!--<script><b id=made>&amp; "DATA" /* STYLE */';
  const source = `setImmediate({ ['${markup}']() { console.log('${markup}'); throw '${markup}'; } }['${markup}']);`;
  const program = JSON.stringify({
    main: [{ set_immediate: { callback: markup } }],
    callbacks: [{ label: markup, operations: [{ log: markup }, { throw: markup }] }],
  });
  for (const file of [write('<b id=made>.js', source), write('<b id=made>.json', program)]) {
    await view(file);
    await press('ArrowRight');
    assert.equal((await output())[0], markup);
    assert.ok((await text('.running')).includes(markup));
    assert.ok((await text('.failure pre')).includes(markup));
    assert.ok((await text('.source .current')).includes('</script><!--<script><b id=made>'));
    assert.equal(await text('#name'), file);
    assert.equal(await count('#made'), 0);
  }
});

pageTest('the page is light or dark', async () => {
  await view(write('race.js', RACE));
  await press('n', 'End');
  for (const scheme of ['light', 'dark']) {
    await tab.prefer(scheme);
    const contrast = await tab.evaluate(() => {
      const { color, backgroundColor } = getComputedStyle(document.body);
      return /\d+/.exec(color) - /\d+/.exec(backgroundColor);
    });
    assert.ok((scheme === 'dark' ? contrast : -contrast) > 150);
  }
  await tab.prefer('light');
});
