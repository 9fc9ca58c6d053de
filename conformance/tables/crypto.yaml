version: 1
topic: crypto
cases:
  - name: random-bytes-from-loop
    rule: randomBytes calls back from the loop, after ticks and promise jobs.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      crypto.randomBytes(1, () => console.log('callback'));
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [tick, promise, callback]
      - profiles: node20
        schedules: 5
        orders:
          - [tick, promise, callback]

  - name: empty-fill-calls-back-at-once
    rule: randomFill of an empty buffer calls back before it returns.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      crypto.randomFill(Buffer.alloc(0), () => console.log('callback'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [callback, returned]
      - profiles: node20
        schedules: 5
        orders:
          - [callback, returned]

  - name: random-int-from-cache
    rule: Once its cache is filled, randomInt calls back in a tick.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      crypto.randomInt(10);
      crypto.randomInt(10, () => console.log('callback'));
      process.nextTick(() => console.log('tick'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, callback, tick]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, callback, tick]

  - name: callback-runs-in-poll
    rule: A key derivation calls back in the poll phase, followed by its ticks, its immediate and its zero timeout.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      crypto.pbkdf2('a', 'b', 1, 8, 'sha256', () => {
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
        Promise.resolve().then(() => console.log('promise'));
        process.nextTick(() => console.log('tick'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [tick, promise, immediate, timeout]
      - profiles: node20
        schedules: 5
        orders:
          - [tick, promise, immediate, timeout]

  - name: ticks-between-jobs
    rule: Ticks are drained between the callbacks of two jobs, whichever finishes first.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      for (const salt of ['a', 'b']) {
        crypto.hkdf('sha256', 'key', salt, '', 8, () => {
          console.log('callback');
          process.nextTick(() => console.log('tick'));
        });
      }
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [callback, tick, callback, tick]
      - profiles: node20
        schedules: 5
        orders:
          - [callback, tick, callback, tick]

  - name: job-holds-loop
    rule: A job in the pool keeps beforeExit back.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      process.on('beforeExit', () => console.log('beforeExit'));
      crypto.scrypt('a', 'b', 8, { N: 16 }, () => console.log('callback'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [callback, beforeExit]
      - profiles: node20
        schedules: 5
        orders:
          - [callback, beforeExit]

  - name: bad-digest-throws
    rule: An unknown digest is thrown at once, and the callback never runs.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      try {
        crypto.pbkdf2('a', 'b', 1, 8, 'unknown', () => console.log('never'));
      } catch (error) {
        console.log('thrown ' + error.code);
      }
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [thrown ERR_CRYPTO_INVALID_DIGEST]
      - profiles: node20
        schedules: 5
        orders:
          - [thrown ERR_CRYPTO_INVALID_DIGEST]

  - name: input-is-copied-at-call
    rule: An asynchronous job copies its input, so wiping the buffer right after the call changes nothing.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      const secret = Buffer.from('secret');
      const wanted = crypto.pbkdf2Sync(secret, 'b', 1, 8, 'sha256');
      crypto.pbkdf2(secret, 'b', 1, 8, 'sha256', (error, key) =>
        console.log('same ' + key.equals(wanted)),
      );
      secret.fill(0);
      console.log('wiped');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [wiped, same true]
      - profiles: node20
        schedules: 5
        orders:
          - [wiped, same true]

  - name: throw-in-callback-is-fatal
    rule: A throw in a job's callback is an uncaught exception, not a rejection or a second call.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      for (const name of ['uncaughtException', 'unhandledRejection']) {
        process.on(name, () => console.log(name));
      }
      crypto.generateKeyPair('ed25519', () => {
        console.log('callback');
        throw new Error('x');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [callback, uncaughtException]
      - profiles: node20
        schedules: 5
        orders:
          - [callback, uncaughtException]

  - name: hash-stream-needs-no-loop
    rule: A hash that is used as a stream gives its digest and ends before any immediate.
    unmodelled: true
    script: |
      const crypto = require('node:crypto');
      const hash = crypto.createHash('sha256');
      setImmediate(() => console.log('immediate'));
      for (const name of ['data', 'end']) hash.on(name, () => console.log(name));
      hash.end('a');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, end, immediate]
      - profiles: node20
        schedules: 5
        orders:
          - [data, end, immediate]

  - name: subtle-digest-needs-a-task
    rule: subtle.digest settles from the loop, so no chain of promise jobs sees its result.
    unmodelled: true
    script: |
      const { webcrypto } = require('node:crypto');
      webcrypto.subtle.digest('SHA-256', new Uint8Array(1)).then(() => console.log('digest'));
      (async () => {
        for (let job = 0; job < 100; job++) await 0;
        console.log('100 jobs');
      })();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["100 jobs", digest]
      - profiles: node20
        schedules: 5
        orders:
          - ["100 jobs", digest]

  - name: subtle-error-is-a-rejection
    rule: An unknown algorithm rejects the promise of subtle.digest, with no throw and no turn of the loop.
    unmodelled: true
    script: |
      const { webcrypto } = require('node:crypto');
      setImmediate(() => console.log('immediate'));
      webcrypto.subtle
        .digest('unknown', new Uint8Array(1))
        .catch((error) => console.log(error.name));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, NotSupportedError, immediate]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, NotSupportedError, immediate]
