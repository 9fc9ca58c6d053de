const async = require('async');

const queue = async.queue((ms, done) => setTimeout(() => done(null, console.log('did', ms)), ms), 2);
queue.push([4, 1, 2]);
queue.drain(() => {
  const flaky = (done) => done(tries++ < 1 ? new Error('again') : null, tries);
  let tries = 0;
  async.auto(
    {
      first: (done) => async.retry({ times: 3, interval: 1 }, flaky, done),
      second: ['first', async ({ first }) => first * 10],
      third: ['second', (_, done) => async.mapSeries([1, 2], async (n) => n + 1, done)],
    },
    (error, results) => console.log(error, results),
  );
});
