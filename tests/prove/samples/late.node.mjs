import { test } from 'node:test';
import steps from './steps.cjs';

const { plain, step, waiting } = steps;

await test('awaited', waiting('awaited'));
step('top level');
test('at once', plain('at once'));
step('last line');
