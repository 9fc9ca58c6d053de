// Runs the samples under each real runner, with the adapters and no clock, and checks their calls.
// To try other versions, set TICKWISE_TEST_RUNNERS to a node_modules folder that holds them.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, describe, it } = require('node:test');
const { isRunnerCode } = require('../../../runtimes/hunt/preload/runners/index.cjs');

const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tickwise-adapters-')));
after(() => fs.rmSync(folder, { recursive: true }));
fs.cpSync(path.join(__dirname, 'samples'), folder, { recursive: true });
fs.writeFileSync(path.join(folder, 'package.json'), '{}');
fs.symlinkSync(
  process.env.TICKWISE_TEST_RUNNERS ?? path.join(__dirname, '../node_modules'),
  path.join(folder, 'node_modules'),
);

const node = process.execPath;
const bin = (name) => [node, `node_modules/.bin/${name}`];
const jest = [...bin('jest'), '--testRegex=test.cjs', `--cacheDirectory=${folder}/cache`];
const vitest = [...bin('vitest'), 'run', '--globals', '--no-cache'];
const runtimes = process.env.TICKWISE_RUNTIMES;
const otherNodes = (runtimes ? fs.readdirSync(runtimes) : []).filter((n) =>
  /^node(18|2\d)$/.test(n),
);

const SETUPS = [
  ['node --test', 'node:test', [node, '--test']],
  ...otherNodes.map((n) => [`${n} --test`, 'node:test', [`${runtimes}/${n}/bin/node`, '--test']]),
  ['mocha', 'mocha', bin('mocha')],
  ['mocha --parallel', 'mocha', [...bin('mocha'), '--parallel', '--jobs=2']],
  ['jest in band', 'jest', [...jest, '--runInBand']],
  ['jest with workers', 'jest', [...jest, '--maxWorkers=2']],
  ['vitest with forks', 'vitest', [...vitest, '--pool=forks']],
  ['vitest with threads', 'vitest', [...vitest, '--pool=threads']],
  ['vitest with vmThreads', 'vitest', [...vitest, '--pool=vmThreads']],
];

function run(runner, [program, ...args], samples, { only, watched = true } = {}) {
  const log = path.join(folder, 'log');
  fs.writeFileSync(log, '');
  const env = { PATH: process.env.PATH, NO_COLOR: '1', ADAPTER_LOG: log, ADAPTER_RUNNER: runner };
  if (watched) env.NODE_OPTIONS = `--require ${JSON.stringify(`${__dirname}/recording_host.cjs`)}`;
  if (only) env.ADAPTER_ONLY = JSON.stringify(only);
  const files = samples.map((sample) => `${sample}.test.cjs`);
  const done = spawnSync(program, [...args, ...files], { cwd: folder, env, encoding: 'utf8' });
  const events = fs.readFileSync(log, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
  return { ...done, events };
}

const pathOf = (sample) => path.join(folder, `${sample}.test.cjs`);
const brief = ({ event, name, message }) => `${event} ${name}${message ? `: ${message}` : ''}`;
const results = (events, sample) =>
  events.filter(({ event, file }) => file === pathOf(sample) && event !== 'started');

for (const [title, runner, command] of SETUPS) {
  describe(title, () => {
    const samples = ['outcomes', 'hooks', runner === 'node:test' ? 'subtests' : 'retries', 'stray'];
    // Mocha stops at a file that cannot load, before it runs any test.
    if (runner !== 'mocha') samples.push('unloadable');
    let shared;
    const events = () => (shared ??= run(runner, command, samples)).events;

    it('gives each test its name and outcome', () => {
      // Mocha runs a suite's tests before its suites, and Node 18 blames their file as well.
      const ends = results(events(), 'outcomes')
        .filter(({ name }) => name !== '')
        .sort((a, b) => a.place.line - b.place.line);
      assert.deepEqual(ends.slice(0, -1).map(brief), [
        'passed passes',
        "failed outer > inner > fails: expected 'done', got 'running'",
        'passed outer > twin',
        'failed outer > twin (2): TypeError: two lines',
      ]);
      assert.equal(ends.at(-1).name, 'outer > is slow');
      const timedOut = ends.map((end) => end.timedOut);
      assert.deepEqual(timedOut, [undefined, false, undefined, false, true]);
      assert.ok(ends.every((end) => end.runner === runner && end.place.line > 0));
      // The others compile the file, and this host knows no source maps.
      if (runner === 'mocha' || runner === 'node:test') {
        assert.deepEqual(
          ends.map((end) => end.place.line),
          [4, 7, 9, 10, 12],
        );
      }
    });

    it('ends each test that starts', () => {
      const names = (pattern) =>
        events()
          .filter((e) => pattern.test(e.event))
          .map((e) => e.name);
      assert.deepEqual(names(/passed|failed|retried|skipped/).sort(), names(/started/).sort());
    });

    it("counts a test's own hooks as part of it", () => {
      const own = events().filter(({ event, name }) => event === 'mark' || name === 'order > test');
      assert.deepEqual(own.map(brief), [
        'started order > test',
        'mark beforeEach',
        'mark body',
        'mark afterEach',
        'passed order > test',
        'mark afterAll',
      ]);
    });

    it('blames a failing hook on its test, or on its suite if it runs once', () => {
      const failures = results(events(), 'hooks').filter(({ name, message }) => name && message);
      assert.deepEqual(
        failures.map(({ event, name }) => `${event} ${name}`),
        [
          'failed bad beforeEach > test',
          'failed bad afterEach > test',
          'outside bad beforeAll',
          'outside bad afterAll',
        ],
      );
      for (const { message } of failures) assert.match(message, /^in the .* hook: no database$/);
    });

    it('reports an error that is thrown after its test has ended', () => {
      assert.ok(results(events(), 'stray').some(({ message }) => /stray$/.test(message)));
    });

    if (runner === 'node:test') {
      it('blames a subtest and not its parent, and ignores a runner that a test starts', () => {
        assert.deepEqual(
          results(events(), 'subtests')
            .filter(({ name }) => name)
            .map(brief),
          [
            'passed parent > good',
            'failed parent > bad: wrong',
            'passed parent',
            'skipped to do',
            'skipped skips itself',
            'passed starts a runner',
          ],
        );
        assert.ok(!events().some(({ name }) => name === 'not ours'));
      });
    } else {
      it('tells an attempt that will be repeated from the last one', () => {
        assert.deepEqual(results(events(), 'retries').map(brief).sort(), [
          'failed retries > never does: every attempt',
          'passed retries > recovers',
          'retried retries > never does: every attempt',
          'retried retries > recovers: first attempt',
        ]);
      });
    }

    if (runner !== 'mocha') {
      it('blames a file that cannot load', () => {
        const ends = results(events(), 'unloadable');
        assert.deepEqual(
          ends.map(({ event, name }) => [event, name]),
          [['outside', '']],
        );
      });
    }

    it('runs only the chosen tests', () => {
      const only = [
        { file: pathOf('outcomes'), name: 'outer > twin' },
        { file: pathOf('hooks'), name: 'order' },
      ];
      const chosen = run(runner, command, ['outcomes', 'hooks', 'stray'], { only });
      const ends = chosen.events.filter(({ event }) => !/started|mark/.test(event));
      assert.deepEqual(ends.map(brief).sort(), ['passed order > test', 'passed outer > twin']);
      assert.equal(chosen.status, 0, chosen.stdout + chosen.stderr);
    });

    // One setup of each runner is enough for this.
    if (SETUPS.find((setup) => setup[1] === runner)[0] !== title) return;
    it('leaves the output and the exit code as they are', () => {
      const [plain, watched] = [false, true].map((watched) => {
        const { status, stdout, stderr } = run(runner, command, ['outcomes'], { watched });
        const timeless = (stdout + stderr).replace(
          /^\s*(Time|Duration|Start at).*| ?\(?[\d.]+ ?ms\)?/gm,
          '',
        );
        return { status, output: timeless.replace(/duration_ms.*/g, '') };
      });
      assert.deepEqual(watched, plain);
    });
  });
}

it("tells a runner's own files from the user's and from other packages", () => {
  assert.ok(isRunnerCode('node:internal/test_runner/test'));
  assert.ok(isRunnerCode('file:///app/node_modules/@vitest/runner/dist/index.js'));
  assert.ok(isRunnerCode('/app/node_modules/.pnpm/mocha@11.0.0/node_modules/mocha/lib/runner.js'));
  assert.ok(!isRunnerCode('/app/node_modules/p-queue/dist/index.js'));
  assert.ok(!isRunnerCode('/app/node_modules/mocha/node_modules/p-limit/index.js'));
  assert.ok(!isRunnerCode('/home/jest/mocha/test/a.js'));
});
