// For scripts that use well-known packages, `explore` meets no gap, and lists every order that real
// Node 24 prints on the erratic clock. An order that needs stall also replays there.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { nodeOf, project, tickwise } = require('./support.cjs');

const RUNS = process.env.TICKWISE_ERRATIC_RUNS ?? 6;
/** These packages look at the clock, whose values a search can only try. */
const READS_CLOCK = /^(lodash|p-queue|p-retry|rxjs)/;
const BECAUSE_OF_CLOCK = /clock|^the search /;

/** A table in which the script, with all its files, may print just these orders. */
function tableOf(entry, orders) {
  const { script } = JSON.parse(tickwise(['pack', entry], __dirname).stdout);
  const { [entry]: source, ...files } = Object.fromEntries(
    Object.entries(script.files).map(([name, bytes]) => [name, `${Buffer.from(bytes, 'base64')}`]),
  );
  const expect = [
    { orders: orders.map(({ lines, exitCode }) => ({ lines, exit_code: exitCode })) },
  ];
  return {
    cases: [{ name: 'sample', rule: 'It is listed.', entry, script: source, files, expect }],
  };
}

for (const name of fs.readdirSync(path.join(__dirname, 'samples'))) {
  test(name, (t) => {
    const entry = `samples/${name}`;
    const found = JSON.parse(
      tickwise(['explore', entry, '--json', '--max-paths=150'], __dirname).stdout,
    );
    const causes = found.causes.filter(
      (cause) => !(READS_CLOCK.test(name) && BECAUSE_OF_CLOCK.test(cause)),
    );
    assert.deepEqual([causes, found.assumptions], [[], []]);
    assert.ok(found.orders.length > 1);

    const node = nodeOf('node24');
    const root = project(t, { 'table.yaml': tableOf(entry, found.orders) });
    const sampled = tickwise(
      ['conform', 'table.yaml', '--runtime', node, '--erratic', `--runs=${RUNS}`],
      root,
    );
    assert.equal(sampled.status, 0, sampled.stdout + sampled.stderr);

    const replay = tickwise(
      ['replay', entry, '--node', node, '--witness', found.orders[1].witness],
      __dirname,
    );
    assert.equal(replay.status, 0, replay.stderr);
  });
}
