// What `prove` answers, and above all when it must not say "proved".
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { json, read, realNode, tickwise, write } = require('./commands.cjs');

const PRELUDE = "const assert = require('assert'), fs = require('fs');\n";
const NODE_TEST = "const { test } = require('node:test');";
const script = (text) => write('case.cjs', PRELUDE + text);
const verdictsOf = (proof) => proof.tests.map(({ verdict }) => verdict).join(' ');

const RACE = `let isReady = false;
setTimeout(() => assert.ok(isReady, 'not ready'), 5);
setImmediate(() => (isReady = true));`;

test('a script is refuted with its message, line, stall and place', () => {
  const { stdout } = tickwise(1, 'prove', script(RACE), '--junit', 'proof.xml');

  assert.match(stdout, /case.cjs:3: AssertionError: not ready\n/);
  assert.match(stdout, /with 5 ms of stall, if 5 ms pass before the timer from case.cjs:3 fires/);
  assert.match(read('proof.xml'), /<failure [^>]*message="AssertionError: not ready"/);
  const [, witness] = /witness: (\S+)/.exec(stdout);
  const replay = json(0, 'replay', 'case.cjs', '--witness', witness, '--node', realNode('node24'));
  assert.match(replay.errorLines.join(), /not ready/);
});

test('a proof under --max-stall says how far it holds', () => {
  const proof = json(0, 'prove', script(RACE), '--max-stall', '4');

  assert.deepEqual([proof.complete, proof.exhaustive], [true, false]);
  assert.equal(proof.tests[0].reason, 'no timing with up to 4 ms of stall makes it fail');
  json(1, 'prove', 'case.cjs', '--max-stall', '5');
});

test('an exit code fails a script, and so does a rejection that an old Node outlives', () => {
  assert.match(json(1, 'prove', script('process.exitCode = 3')).tests[0].error.message, /code 3/);
  json(1, 'prove', script('(async () => assert.ok(false))()'), '--profile', 'node14');
});

test('a script that always throws shows its error in explore too', () => {
  const file = script("console.log('a');\nthrow new RangeError('too far')");
  const error = { message: 'RangeError: too far', file, line: 3 };

  assert.deepEqual(json(0, 'explore', file).orders[0].error, error);
  assert.doesNotMatch(tickwise(0, 'explore', file).stdout, /is guaranteed/);
  assert.equal(json(1, 'prove', file).tests[0].reason, 'it fails under every timing');
});

test('paths that differ only in output meet', () => {
  const file =
    script(`const log = (schedule, name) => new Promise((done) => schedule(() => done(console.log(name))));
    (async () => {
      for (let round = 0; round < 16; round++) {
        await new Promise((done) => setImmediate(done));
        await Promise.all([log(setTimeout, 'timer'), log(setImmediate, 'immediate')]);
      }
    })();`);

  // It can print 65,536 orders.
  assert.ok(json(0, 'prove', file, '--max-paths', '5000').complete);
});

test('tests do not multiply each other', () => {
  const file = script(`${NODE_TEST}
    for (let i = 0; i < 20; i++)
      test('race ' + i, () => Promise.all([setTimeout, setImmediate].map((f) => new Promise((r) => f(r)))));`);

  assert.ok(json(0, 'prove', file).paths < 1000);
});

// Two callbacks race, and leave a trace of their order in just one place. The paths then stand at
// the same point of the same code, and must not meet. Each has [start, trace, read].
const PLACES = {
  'a variable': ['let s', 's = n', 's'],
  'a fraction': ['let s', 's = n / 3', 's * 3'],
  'a text': ['let s', "s = 'é€'.repeat(300) + n", '+s.at(-1)'],
  'a big integer': ['let s', 's = BigInt(n) << 90n', 'Number(s >> 90n)'],
  'the order of keys': ['const s = {}', "s['k' + n] = 0", '+Object.keys(s)[1][1]'],
  'a symbol': ['const k = [0, Symbol(), Symbol()]; let s', 's = k[n]', 'k.indexOf(s)'],
  'an identity': ['const k = [0, {}, {}]; let s', 's = k[n]', 'k.indexOf(s)'],
  'a private field': [
    'const s = new (class { #n; f(n) { return (this.#n = n ?? this.#n) } })',
    's.f(n)',
    's.f()',
  ],
  'a prototype': ['const k = [0, {}, {}], s = {}', 's.__proto__ = k[n]', 'k.indexOf(s.__proto__)'],
  'a function': ['let s', 's = n === 1 ? () => 1 : () => 2', 's()'],
  'a bound function': ['let s', 's = Number.bind(null, n)', 's()'],
  'a set': ['const s = new Set()', 's.add(n)', '[...s][1]'],
  'a weak map': ['const k = {}, s = new WeakMap()', 's.set(k, n)', 's.get(k)'],
  bytes: ['const s = Buffer.alloc(9)', 's[8] = n', 's[8]'],
  'a date': ['const s = new Date(0)', 's.setTime(n)', '+s'],
  'a pattern': ['let s', 's = RegExp(`${n}`)', '+s.source'],
  'a proxy': ['let s', 's = new Proxy({ n }, {})', 's.n'],
  'an iterator': ['let s', 's = [1, 2].values(); if (n === 2) s.next()', 's.next().value'],
  'a generator': [
    'let s; function* g() { yield 1; yield 1; yield 2 }',
    's = g(); while (n--) s.next()',
    's.next().value',
  ],
  'a promise': ['let s', 's = Promise.resolve(n)', 'await s'],
  'a waiting function': [
    'let go, s; const gate = new Promise((r) => (go = r)); const f = async (n) => (await gate, n)',
    'if (s) s = f(n); else s = 1',
    '(go(), await s)',
  ],
  "a timer's state": [
    'const s = setTimeout(() => {}, 1e6)',
    'n === 1 ? s.ref() : s.unref()',
    '[s.hasRef() ? 1 : 2, clearTimeout(s)][0]',
  ],
  'the exit code': ['', 'process.exitCode = n', '[process.exitCode, (process.exitCode = 0)][0]'],
  'a file': ['', "fs.writeFileSync('/tmp/s', `${n}`)", "+fs.readFileSync('/tmp/s', 'utf8')"],
};
for (const [place, [start, trace, readBack]] of Object.entries(PLACES)) {
  test(`paths that differ in ${place} stay apart`, () => {
    const file = script(`${NODE_TEST} ${start};
      let left = 2;
      const check = async () => { await new Promise((r) => setTimeout(r, 9)); assert.equal(${readBack}, 1) };
      const step = (n, done) => { ${trace}; if (--left === 0) setImmediate(done) };
      test('races', (t, done) => void (setTimeout(step, 1, 1, done), setImmediate(step, 2, done)));
      test('checks', check);`);

    const [, { stallMs, seenToPass, error }] = json(1, 'prove', file).tests;

    assert.deepEqual([stallMs, seenToPass, error.line], [1, true, 4]);
  });
}

test('a test that may poll for ever is not proved', () => {
  const file = script(`${NODE_TEST}
    test('polls', async () => {
      let last;
      setTimeout(() => (last = 'timer'));
      setImmediate(() => (last = 'immediate'));
      do await new Promise((resolve) => setTimeout(resolve, 5));
      while (last !== 'timer');
    });`);

  assert.equal(
    verdictsOf(json(3, 'prove', file, '--max-callbacks', '200', '--max-paths', '200')),
    'unknown',
  );
});

test('a gap costs only the tests from there on their proofs', () => {
  const file = script(`${NODE_TEST}
    test('before', () => {});
    test('random', () => assert.ok(Math.random() < 1));
    test('after', () => {});
    test('sockets', () => require('net').createServer());`);

  const proof = json(3, 'prove', file);

  assert.equal(verdictsOf(proof), 'proved unknown unknown unknown');
  assert.match(proof.tests[1].reason, /calls Math.random on line 4/);
});

test('microtasks that outlast a test are a gap', () => {
  const file = script(`${NODE_TEST} let isDone = false;
    test('starts', () => void (async () => { for (let i = 0; i < 6; i++) await 0; isDone = true })());
    test('looks', () => isDone);`);

  assert.match(json(3, 'prove', file).tests[1].reason, /leaves microtasks running/);
});

test('what the model cannot run, or fails for lack of something, has no verdict', () => {
  assert.equal(verdictsOf(json(3, 'prove', script("require('net').createServer()"))), 'unknown');
  const [{ reason }] = json(3, 'prove', script("it('is for Jest', () => expect(1).toBe(1))")).tests;
  assert.match(reason, /'expect' is not defined/);
  assert.equal(verdictsOf(json(3, 'prove', script("it.skip('later', () => {})"))), 'skipped');
  assert.match(tickwise(2, 'prove', script('1'), '--profile', 'browser').stderr, /no exit code/);
  assert.match(tickwise(2, 'prove', script('a b')).stderr, /case.cjs:2/);
});

test('a second done() fails the test that has passed', () => {
  const file = script(`it('ends twice', (done) => {
      const timer = setTimeout(done, 10);
      setImmediate(() => (clearTimeout(timer), done()));
    });
    it('next', () => {});`);

  const proof = json(1, 'prove', file);

  assert.equal(verdictsOf(proof), 'refuted proved');
  json(0, 'replay', file, '--witness', proof.tests[0].witness, '--node', realNode('node24'));
});

test('a time limit counts up to a second of stall, or up to --max-stall', () => {
  const file = script("it('sleeps', (done) => void setTimeout(done, 100))");

  assert.match(json(0, 'prove', file).assumptions[0], /1000 ms or more/);
  assert.equal(json(1, 'prove', file, '--max-stall', '3000').tests[0].stallMs, 1900);
  assert.equal(json(1, 'prove', file, '--mocha-timeout', '600').tests[0].stallMs, 500);
});

test('stored times can be ignored, but not those that matter', () => {
  const stores = script('const log = [Date.now()]; setTimeout(() => log.push(new Date()), 5)');
  assert.match(json(3, 'prove', stores, '--max-paths', '50').tests[0].reason, /reads the clock/);
  assert.match(json(0, 'prove', stores, '--ignore-clock-values').assumptions[0], /the clock/);
  assert.ok(json(0, 'explore', stores, '--ignore-clock-values').complete);

  const judges = script(
    'const t = Date.now(); setTimeout(() => assert.ok(Date.now() - t >= 5), 5)',
  );
  assert.match(
    json(3, 'prove', judges, '--ignore-clock-values').tests[0].reason,
    /cannot be ignored/,
  );
});

test('the stalls at which a timer falls due are tried first', () => {
  // Only a reading at the deadline shows the expiry, and no order of callbacks does.
  const file = script(`const deadline = Date.now() + 400, timer = setTimeout(() => {}, 400);
    const reads = [Date.now(), Date.now()];
    setImmediate(() => {
      reads.push(Date.now());
      console.log(Date.now() >= deadline ? 'expired' : 'fresh');
      clearTimeout(timer);
    });`);

  const { orders } = json(3, 'explore', file, '--max-paths', '100');

  assert.deepEqual(
    orders.map(({ lines }) => lines[0]),
    ['fresh', 'expired'],
  );
});

test('a seeded run prints a witness that repeats it', () => {
  const file = script('for (const ms of [3, 2, 1]) setTimeout(console.log, ms, ms)');
  for (const seed of ['1', '2', '3']) {
    const { stdout, stderr } = tickwise(0, 'run', file, '--seed', seed);
    const [, witness] = /witness: (\S+)/.exec(stderr);
    assert.equal(tickwise(0, 'run', file, '--witness', witness).stdout, stdout);
  }
});
