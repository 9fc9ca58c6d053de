import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inScratch, testdata, tickwise, write } from './support/command.js';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function trace(file) {
  const run = tickwise('run', file, '--trace-out', 'trace.json');
  return { ...run, ...readJson(inScratch('trace.json')) };
}

test('a callback is a slice on the track of its phase, with a flow from its scheduler', () => {
  const { stdout, traceEvents } = trace(testdata('read.yaml'));
  assert.equal(stdout, 'check\n');
  const find = (wanted) =>
    traceEvents.find((event) => Object.keys(wanted).every((key) => event[key] === wanted[key]));
  const slices = traceEvents.filter(({ ph }) => ph === 'X');
  assert.deepEqual(
    slices.map(({ name, tid, ts }) => [
      name,
      find({ name: 'thread_name', tid }).args.name,
      Math.floor(ts / 1000),
    ]),
    [
      ['main', 'main', 0],
      ['read', 'poll', 3],
      ['check', 'check', 3],
    ],
  );
  const sliceAt = ({ tid, ts }) => find({ ph: 'X', tid, ts }).name;
  assert.deepEqual(
    traceEvents
      .filter(({ ph }) => ph === 's')
      .map((start) => [sliceAt(start), sliceAt(find({ ph: 'f', id: start.id }))]),
    [
      ['main', 'read'],
      ['read', 'check'],
    ],
  );
});

test('all that a version 1 trace held is still written', () => {
  assert.partialDeepStrictEqual(
    trace(testdata('read.yaml')),
    readJson(testdata('read.trace-v1.json')),
  );
});

test('a run that fails still leaves a whole trace, with its text intact', () => {
  const line = '"é\\\t</script>';
  const program = { main: [{ log: line }, { throw: 'no' }] };
  const { status, traceEvents } = trace(write('throws.json', JSON.stringify(program)));
  assert.equal(status, 1);
  assert.deepEqual(traceEvents.find(({ ph }) => ph === 'X').args.lines, [line]);
});

test('a path that cannot take the trace is an error', () => {
  const source = '{"main": [{"log": "a"}]}';
  const missing = tickwise('run', write('a.json', source), '--trace-out', 'no/trace.json');
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /cannot write no\/trace\.json/);
  assert.equal(tickwise('run', 'a.json', '--trace-out', 'a.json').status, 2);
  assert.equal(readFileSync(inScratch('a.json'), 'utf8'), source);
});
