version: 1
topic: promises
cases:
  - name: await-native-promise-job-count
    rule: Awaiting a settled promise takes one job from V8 7.3 and three before it.
    script: |
      (async () => {
        await Promise.resolve();
        console.log('await promise');
      })();
      (async () => {
        await 0;
        console.log('await value');
      })();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node8
        partial: true
        orders:
          - [await promise, await value, job 1, job 2, job 3, job 4]
      - profiles: node10
        orders:
          - [await value, job 1, job 2, await promise, job 3, job 4]
      - profiles: node12..
        orders:
          - [await promise, await value, job 1, job 2, job 3, job 4]

  - name: promise-adoption-job-count
    rule: Returning a promise from an async function takes three jobs; awaiting a thenable and Promise.all take two.
    script: |
      (async () => Promise.resolve())().then(() => console.log('async return promise'));
      (async () => {
        await { then: (resolve) => resolve() };
        console.log('await thenable');
      })();
      Promise.all([Promise.resolve()]).then(() => console.log('all'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node8
        partial: true
        inexact: true
        orders:
          - [async return promise, job 1, await thenable, all, job 2, job 3, job 4]
      - profiles: node10..
        orders:
          - [job 1, await thenable, all, job 2, async return promise, job 3, job 4]

  - name: rejection-becomes-uncaught-exception
    rule: From Node 15 an unhandled rejection reaches the uncaughtException listener.
    script: |
      process.on('uncaughtException', (error, origin) => console.log('caught ' + origin));
      Promise.reject(new Error('x'));
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8..node14
        orders:
          - [immediate]
      - profiles: node16..
        orders:
          - [caught unhandledRejection, immediate]

  - name: rejection-caught-by-next-timer
    rule: A catch added by the next due timer is in time before Node 11 and too late from then on.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      process.on('unhandledRejection', () => console.log('unhandled'));
      process.on('rejectionHandled', () => console.log('handled late'));
      let rejected;
      setTimeout(() => {
        console.log('a');
        rejected = Promise.reject(new Error('x'));
      }, 1);
      setTimeout(() => {
        console.log('b');
        rejected.catch(() => console.log('caught'));
      }, 1);
      spin(5);
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, caught]
      - profiles: node12..
        orders:
          - [a, unhandled, b, caught, handled late]

  - name: rejection-reported-after-drain
    rule: unhandledRejection comes once ticks and promise jobs are both drained, before the next loop callback.
    script: |
      process.on('unhandledRejection', () => console.log('unhandled'));
      Promise.reject(new Error('x'));
      Promise.resolve().then(() => {
        console.log('promise');
        process.nextTick(() => console.log('tick from promise'));
      });
      process.nextTick(() => console.log('tick'));
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8
        orders:
          - [promise, tick, tick from promise, unhandled, immediate]
      - profiles: node10..
        orders:
          - [tick, promise, tick from promise, unhandled, immediate]

  - name: rejection-without-listener
    rule: With no listener a rejection is a warning up to Node 14 and ends the process from Node 15.
    script: |
      process.on('exit', (code) => console.log('exit ' + code));
      Promise.reject(new Error('x'));
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8..node14
        orders:
          - [immediate, exit 0]
      - profiles: node16..
        orders:
          - {lines: [exit 1], exit_code: 1}
