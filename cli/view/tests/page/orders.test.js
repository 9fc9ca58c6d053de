import assert from 'node:assert/strict';
import { RACE, tickwise, write } from '../support/command.js';
import {
  boxOf,
  click,
  count,
  output,
  pageTest,
  press,
  text,
  texts,
  view,
} from '../support/page.js';

const ordersOf = (file) => JSON.parse(tickwise('explore', file, '--json').stdout).orders;

pageTest('every order is listed with its stall and reason, and can be picked', async () => {
  await view(write('race.js', RACE));
  assert.equal(await text('.verdict'), '2 orders; no other is possible.');
  assert.deepEqual(await texts('.stall'), ['no stall', '1 ms of stall']);
  assert.match(await text('.reason'), /^if 1 ms passes before the timer from \S+:1 fires/);

  await click('li:nth-child(2) .order');
  await press('End');
  assert.deepEqual((await output()).slice(3), ['timeout', 'immediate']);
  assert.equal(await text('.summary'), 'order 2 of 2 listed: 1 ms of stall');
  await press('p');
  assert.deepEqual((await output()).slice(3), ['immediate', 'timeout']);
});

pageTest('--witness opens on its order', async () => {
  const { witness, lines } = ordersOf(write('race.js', RACE))[1];
  await view('race.js', '--witness', witness);
  await press('End');
  assert.deepEqual(await output(), lines);
});

pageTest('a bounded or unfinished search claims no guarantee', async () => {
  await view(write('race.js', RACE), '--max-stall', '0');
  assert.match(await text('.verdict'), /^1 order within 0 ms of stall; more may/);
  await view('race.js', '--max-paths', '1');
  assert.match(await text('.verdict'), /so far\. The search is incomplete/);
});

pageTest('an order that does not fit in the page is listed with its witness', async () => {
  const source = `console.error('x'.repeat(9e5));
for (const name of 'abc') require('fs').stat('.', () => console.log(name));`;
  await view(write('large.js', source));
  assert.equal(await count('.order'), 6);
  assert.deepEqual(
    await texts('.order:disabled + .untraced code'),
    ordersOf('large.js')
      .slice(3)
      .map(({ witness }) => `--profile node24 --witness ${witness}`),
  );
});

pageTest('excerpts show a difference far into a line, and cut no character', async () => {
  const characters = ['漢', '👩‍👩‍👧', '🇯🇵', 'e\u0301', '👍🏽'];
  for (const character of characters) {
    const source = `const pad = '${character}'.repeat(150), seen = [];
setTimeout(() => seen.push('timer'), 0);
setImmediate(() => seen.push('check'));
process.on('exit', () => console.log('>' + pad + seen + pad));`;
    await view(write('long.js', source));
    const [usual, other] = await texts('.excerpt code');
    const run = `(${character})+`;
    assert.match(usual, RegExp(`^>${run}…${run}check,timer${run}…$`, 'u'));
    assert.match(other, RegExp(`^>${run}…${run}timer,check${run}…$`, 'u'));
  }
});

pageTest('excerpts show where each order parts from each other one', async () => {
  const source = `const { log } = console;
function race(then) {
  let left = 2;
  const say = (word) => () => { log(word); if (--left === 0) then(); };
  require('fs').stat('.', say('a')); require('fs').stat('.', say('b'));
}
race(() => { for (let i = 0; i < 50; i++) log(i); race(() => {}); });`;
  await view(write('twice.js', source));
  const excerpts = await texts('.excerpt');
  assert.equal(excerpts.length, 4);
  assert.equal(new Set(excerpts).size, 4);
});

pageTest('two profiles stand side by side, with their parting marked', async () => {
  const source = `setImmediate(function a() { process.nextTick(function tick() { console.log('tick'); }); });
setImmediate(function b() { console.log('b'); });`;
  await view(write('upgrade.js', source), '--profiles', 'node22,node24');
  assert.match(await text('#comparison'), /same callbacks .* exit with the same code/);
  assert.equal(await count('.parted, .only, .parting[data-at]'), 0);

  await view('upgrade.js', '--profiles', 'node10,node24');
  assert.equal((await boxOf('.side')).y, (await boxOf('.side + .side')).y);
  assert.equal(
    await text('#comparison'),
    'These runs part at step 3: node10 runs immediate “b” from line 2, while node24 runs ' +
      'nextTick “tick” from line 1. Their output differs from line 1.',
  );
  assert.deepEqual(await texts('.only'), ['only on node10', 'only on node24']);
  await press('d');
  assert.deepEqual(await texts('.row.parting'), ['b', 'tick']);
  assert.equal(await count('.parting[data-at="3"]'), 2);
});

pageTest('two profiles that print the same differ by standard error or exit code', async () => {
  const onNew = (action) =>
    `console.log('same'); if (process.version.startsWith('v24')) ${action};`;
  for (const [action, difference] of [
    ["console.error('oh')", 'Their standard error differs from line 1.'],
    ['process.exitCode = 3', 'node14 exits with code 0, but node24 exits with code 3.'],
  ]) {
    await view(write('ends.js', onNew(action)), '--profiles', 'node14,node24');
    assert.equal(
      await text('#comparison.parted'),
      `These two runs have the same callbacks in the same order. ${difference}`,
    );
  }
});
