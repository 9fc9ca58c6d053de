import assert from 'node:assert/strict';
import { RACE, shell, tickwise, write } from '../support/command.js';
import {
  boxOf,
  click,
  count,
  open,
  pageTest,
  press,
  read,
  tab,
  text,
  texts,
  until,
  view,
} from '../support/page.js';

const TWO_TIMERS = `setImmediate(function start() {
  setTimeout(function slow() { console.log('slow'); }, 50);
  setTimeout(function quick() { console.log('quick'); }, 10);
});`;

const FLAKY_TEST = `const assert = require('node:assert');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
it('passes', () => {});
it('is done in time', async () => {
  let done = false;
  sleep(30).then(() => sleep(30)).then(() => (done = true));
  await sleep(80);
  assert.ok(done, 'still running');
});`;

pageTest('a stall is marked in the source and on the timeline, and so is its effect', async () => {
  await view(write('timers.js', TWO_TIMERS));
  assert.match(await text('.race li'), /^This is the usual order/);
  assert.equal(await count('.stalled, .parting[data-at]'), 0);

  await press('n');
  assert.match(
    await text('.race .condition'),
    /^Stall in step 2: 40 ms pass between line 2 and line 3\./,
  );
  assert.deepEqual(await texts('.source .stalled .number'), ['2', '3']);
  assert.equal(await text('.timeline .stalled text'), '+40 ms');
  const [band, box] = [await boxOf('.stalled rect'), await boxOf('.box[data-step="2"]')];
  assert.ok(band.left < box.left && box.right < band.right);
  assert.equal(
    await text('.race .parts'),
    'Parts from the usual order at step 3: this order runs 50 ms timeout “slow” from line 2, ' +
      'while the usual one runs 10 ms timeout “quick” from line 3. Their output differs from line 1.',
  );
  assert.deepEqual(await read('.parting[data-at]', 'dataset.at'), ['3']);
  await click('.race .condition .link');
  assert.equal(await text('.running'), 'immediate “start” from line 1');
  await press('d');
  assert.equal(await text('#position'), 'Step 3 of 4');
});

pageTest('a stall between callbacks lies between their boxes', async () => {
  await view(write('race.js', RACE));
  await press('n');
  assert.match(await text('.race .condition'), /^Stall after step 3: /);
  const { x, width } = await boxOf('.stalled rect');
  assert.ok((await boxOf('.box[data-step="3"]')).right < x + width / 2);
  assert.ok(x + width / 2 < (await boxOf('.box[data-step="4"]')).left);
});

pageTest('a link leads to a line of the stall in another file', async () => {
  write('later.js', "exports.later = () => setTimeout(console.log, 10, 'quick');");
  await view(
    write(
      'two.js',
      "const { later } = require('./later.js');\nsetTimeout(console.log, 50, 'slow');\nlater();",
    ),
  );
  await press('n');
  assert.deepEqual(await texts('.condition .place'), ['later.js:1', 'two.js:2']);
  await click('.condition .place');
  assert.match(await text('.source .stalled code'), /^exports\.later/);
});

pageTest('the command of an order makes real Node print it', async () => {
  const file = write("it's $(odd).js", `${TWO_TIMERS} console.log(process.argv[2]);`);
  const made = tickwise('view', file, '-o', 'page.html', '--', 'a "b"');
  assert.equal(made.status, 0, made.stderr);
  await open();
  await press('n');
  const command = await text('.command code');
  const { status, stdout, stderr } = shell(command);
  assert.deepEqual([status, stdout], [0, 'a "b"\nslow\nquick\n'], stderr);

  await click('.command button');
  await until(async () => (await text('.command button')) !== 'Copy');
  assert.equal(await tab.evaluate(() => String(getSelection())), command);
});

pageTest(
  "a browser's order has a command for the model, and no page holds a value of --env",
  async () => {
    await view(
      write('page.js', TWO_TIMERS.replace('setImmediate', 'setTimeout')),
      '--profile',
      'browser',
    );
    await press('n');
    assert.equal(shell(await text('.command code')).stdout, 'slow\nquick\n');

    await view(write('race.js', RACE), '--env', 'TOKEN=hunter2');
    assert.match(await text('.command code'), / --env TOKEN=VALUE$/);
    assert.doesNotMatch(await text('html'), /hunter2/);
  },
);

for (const [runner, header] of [
  ['node:test', "const { it } = require('node:test'); "],
  ['Mocha', ''],
]) {
  pageTest(`prove writes a page that opens on the failure, for ${runner}`, async () => {
    const proof = tickwise(
      'prove',
      write('job.test.js', header + FLAKY_TEST),
      '--html',
      'page.html',
    );
    assert.equal(proof.status, 1, proof.stderr);
    await open();
    assert.deepEqual(await texts('.order > :nth-child(2)'), [
      'no test fails',
      'fails: is done in time',
    ]);
    assert.equal(await text('.failure strong'), 'The test “is done in time” fails (line 8)');
    assert.match(await text('.failure pre'), /still running/);
    assert.equal(await text('.source .failed .number'), '8');
    assert.ok((await text('.command code')).endsWith(/witness: (\S+)/.exec(proof.stdout)[1]));
    assert.match(
      await text('.race .parts'),
      /this order runs 80 ms timeout .* usual one runs 30 ms/,
    );
    await click('.race .condition .link');
    assert.match(await text('.timeline .stalled text'), /^\+\d+ ms$/);

    await view('job.test.js', '--witness', /witness: (\S+)/.exec(proof.stdout)[1]);
    await click('.race .fails .link');
    assert.match(await text('.failure pre'), /still running/);
  });
}

pageTest('prove writes a page for a script that throws', async () => {
  const source = `let ready = false;
setImmediate(() => (ready = true));
setTimeout(() => { if (!ready) throw new Error('not ready'); }, 0);`;
  assert.equal(tickwise('prove', write('ready.js', source), '--html', 'page.html').status, 1);
  await open();
  assert.match(await text('.race .fails'), /^Fails at step 2: Error: not ready/);
  assert.equal(await text('.failure pre'), 'Error: not ready');
});
