// From node8.
// The members of Timeout and Immediate objects, and what bad arguments do.
const timeout = setTimeout(function (a, b) {
  console.log('timeout', a, b, this === timeout, timeout._destroyed, timeout._idleTimeout);
  const interval = setInterval(() => {
    console.log('interval', interval._repeat, timeout._destroyed);
    clearInterval(interval);
    console.log(interval._idleTimeout, interval._onTimeout, interval._destroyed);
    const immediate = setImmediate(function (c) {
      console.log('immediate', c, this === immediate, typeof immediate.unref);
    }, 'c');
  }, 2);
}, '3', 'a', 'b');
console.log(typeof timeout.refresh, typeof timeout.hasRef, timeout.constructor.name, timeout._repeat);
clearTimeout(null);
clearTimeout({});
clearImmediate(undefined);
for (const schedule of [setTimeout, setInterval, setImmediate, process.nextTick]) {
  try {
    schedule('code');
  } catch (error) {
    console.log(error.code, error instanceof TypeError);
  }
}
