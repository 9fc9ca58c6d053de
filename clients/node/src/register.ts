// `tickwise/register`: load it first, and `globals: true` also reaches the timer functions that
// modules keep as they load. Nothing changes while no loop has the globals.
import { keepStandIns } from './globals/index.js';

keepStandIns();
