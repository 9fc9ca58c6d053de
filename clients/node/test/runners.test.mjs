// Runs runner_sample.cjs with the runners of tests/hunt, where clients/test installed the package.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

const BINARIES = join(import.meta.dirname, '../../../tests/hunt/node_modules/.bin');
const FLAGS = {
  jest: ['--config', '{"transform": {}}', '--no-colors', '--testTimeout=100000'],
  vitest: ['run', '--globals', '--no-color', '--testTimeout=100000'],
};

for (const [runner, flags] of Object.entries(FLAGS)) {
  test(`the helpers work in ${runner}`, () => {
    const cwd = join(process.env.TICKWISE_TEST_FOLDER, runner);
    mkdirSync(cwd, { recursive: true });
    copyFileSync(join(import.meta.dirname, 'runner_sample.cjs'), join(cwd, 'sample.test.cjs'));

    const { status, stdout, stderr } = spawnSync(join(BINARIES, runner), flags, { cwd });

    assert.equal(status, 0, `${stdout}${stderr}`);
    assert.match(`${stdout}${stderr}`, /Tests:? +4 passed/);
  });
}
