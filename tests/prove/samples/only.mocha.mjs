import { describe, it } from 'mocha';
import steps from './steps.cjs';

const { failing, plain } = steps;

it('left out', plain('never'));
describe('partly', () => {
  it.only('chosen', plain('chosen'));
  it('left out', plain('never'));
});
describe.only('whole', () => {
  it('one', plain('one'));
  it('two', failing('two'));
});
