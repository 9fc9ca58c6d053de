import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { inScratch, RACE, tickwise, write } from './support/command.js';

test('bad input writes no page', () => {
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
});

test('prove writes no page if nothing fails', () => {
  const { status, stderr } = tickwise('prove', write('race.js', RACE), '--html', 'none.html');
  assert.equal(status, 0);
  assert.match(stderr, /no failure was found, so none\.html was not written/);
  assert.ok(!existsSync(inScratch('none.html')));
});

test('no output takes the place of a file that the script is made of', () => {
  const files = {
    'main.js': "require('./other.js'); throw 1;",
    'other.js': '// A module.',
    'data/input.txt': 'Data.',
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  symlinkSync('other.js', inScratch('link.html'));
  for (const [command, flag] of [
    ['view', '-o'],
    ['run', '--trace-out'],
    ['prove', '--html'],
    ['prove', '--junit'],
  ]) {
    for (const output of ['./main.js', 'other.js', 'data/input.txt', 'link.html']) {
      const { status, stderr } = tickwise(command, 'main.js', '--file', 'data', flag, output);
      assert.equal(status, 2);
      assert.match(stderr, /is (the|an) input/);
    }
  }
  for (const [name, text] of Object.entries(files)) {
    assert.equal(readFileSync(inScratch(name), 'utf8'), text);
  }
});
