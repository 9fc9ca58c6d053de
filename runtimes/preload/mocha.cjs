// Has the user's own Mocha run the main script as its one test file, and report in TAP. Mocha's
// command would load the file at no fixed turn of the loop. start.cjs loads this.
'use strict';

const fs = require('fs');
const path = require('path');

const LONGEST_DELAY = 2 ** 31 - 1;
const timeout = Number(process.env.TICKWISE_MOCHA_TIMEOUT);
delete process.env.TICKWISE_MOCHA_TIMEOUT;
const file = fs.realpathSync(process.argv[1]);
const { Date: RealDate, clearTimeout, setTimeout } = global;

/** @param {RegExp} files Whether the caller of the function that asks is in one of them. */
function isCalledFrom(files) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 3;
  const caller = String(new Error().stack).split('\n')[3];
  Error.stackTraceLimit = limit;
  return files.test(caller);
}

/** A witness holds the times by which Mocha measures a test as readings of the loop's clock. */
function MochaDate() {
  if (!isCalledFrom(/[/\\]runnable\.c?js/)) return new RealDate();
  const timer = setTimeout(() => {}, LONGEST_DELAY);
  clearTimeout(timer);
  return new RealDate(Reflect.get(timer, '_idleStart'));
}

function loadMocha() {
  let entry;
  try {
    entry = require.resolve('mocha', { paths: [path.dirname(file), process.cwd()] });
  } catch {
    fs.writeSync(2, `Mocha runs ${process.argv[1]}, but it is not installed there.\n`);
    process.exit(1);
  }
  Reflect.set(global, 'Date', Object.setPrototypeOf(MochaDate, RealDate));
  const exported = require(entry);
  global.Date = RealDate;
  return exported.default || exported;
}

const Mocha = loadMocha();
const mocha = new Mocha({ reporter: 'tap', timeout });
// Its ids would use up the script's random numbers.
let ids = 0;
Mocha.utils.uniqueID = () => String(ids++);
mocha.suite.emit('pre-require', global, file, mocha);
process.once('tickwise:start', () =>
  mocha.run((/** @type {number} */ failures) => (process.exitCode = Math.min(failures, 255))),
);
