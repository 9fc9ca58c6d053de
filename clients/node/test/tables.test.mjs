// The tables' programs as JavaScript functions, which the server calls back through Attach.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';

import { fromJson } from '@bufbuild/protobuf';
import { connect } from 'tickwise';

import { IoKind, ProgramSchema } from '../dist/generated/tickwise/v1/program_pb.js';

class Thrown extends Error {}

/** Carries out a program with the library's calls, and gives the lines that it will print. */
function start(loop, program) {
  const lines = [];
  const runs = {};
  const handles = new Map();

  function call({ case: kind, value }) {
    if (kind === 'log') lines.push(value);
    if (kind !== 'callback') return;
    runs[value] = (runs[value] ?? 0) + 1;
    play(program.callbacks.find(({ label }) => label === value).operations, runs[value]);
  }

  function perform({ case: action, value }) {
    const callback = () => call(value.target);
    if (action === 'log') lines.push(...value.split('\n'));
    else if (action === 'throw') throw new Thrown(value);
    else if (action === 'busyMs') loop.busy(value);
    else if (action === 'exit') loop.exit(value);
    else if (typeof value === 'string') handles.get(value)?.[action]?.();
    else if (action !== 'startIo') handles.set(value.handle, loop[action](callback, value.delayMs));
    else {
      const kind = IoKind[value.kind || IoKind.POOL].toLowerCase();
      const { latencyMs, jobs } = value;
      handles.set(value.handle, loop.startIo(callback, { kind, latencyMs, jobs }));
    }
  }

  function play(operations, run) {
    for (const { action, repeat = 1, firstRun = 1, lastRun = Infinity } of operations) {
      if (run < firstRun || run > lastRun) continue;
      for (let count = 0; count < repeat; count++) perform(action);
      if (action.case === 'exit') return;
    }
  }

  try {
    play(program.main, 1);
  } catch (error) {
    assert.ok(error instanceof Thrown, error);
    // The main script is not a callback, so the loop must be told.
    loop.schedule({ throw: error.message });
  }
  return lines;
}

const client = await connect();
after(() => client.close());

const cases = JSON.parse(readFileSync(join(process.env.TICKWISE_TEST_FOLDER, 'cases.json')));
for (const { name, profile, program, orders, partial } of cases) {
  test(name, async () => {
    await using loop = await client.createLoop({ profile });
    const lines = start(loop, fromJson(ProgramSchema, program));
    await loop.run().catch((error) => assert.ok(error instanceof Thrown, error));
    const { exitCode } = await loop.describe();

    const run = await client.run(program, { profile });
    assert.deepEqual([lines, exitCode], [run.lines, run.exitCode]);
    const isOurs = (order) => isDeepStrictEqual(order, { lines, exit_code: exitCode });
    assert.ok(partial || orders.some(isOurs));
  });
}
