version: 1
topic: timers-promises
cases:
  - name: abort-signal-timeout-is-unref
    rule: "AbortSignal.timeout is an ordinary unref'd timer: it keeps list order and does not hold the loop."
    script: |
      const soon = AbortSignal.timeout(5);
      soon.addEventListener('abort', () => console.log('abort ' + soon.reason.name));
      setTimeout(() => console.log('timer'), 5);
      const late = AbortSignal.timeout(250);
      late.addEventListener('abort', () => console.log('never'));
    expect:
      - profiles: node16..
        orders:
          - [abort TimeoutError, timer]
          - [abort TimeoutError, timer, never]

  - name: abort-and-bad-delay
    rule: Aborting rejects within the same drain; a string delay is coerced up to Node 18 and refused from 22 (20 changed in a minor release).
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const timers = require('timers/promises');
      const controller = new AbortController();
      timers.setTimeout(200, 'never', { signal: controller.signal }).catch((error) => console.log(error.name));
      timers.setTimeout('1').then(() => console.log('string accepted'), (error) => console.log(error.code));
      setImmediate(() => console.log('immediate'));
      controller.abort();
      spin(5);
    expect:
      - profiles: node16..node18
        orders:
          - [AbortError, string accepted, immediate]
      - profiles: node22..
        orders:
          - [ERR_INVALID_ARG_TYPE, AbortError, immediate]

  - name: interval-backlog
    rule: The interval iterator counts periods missed by a slow consumer and hands them over with no loop turn between.
    script: |
      const timers = require('timers/promises');
      (async () => {
        let count = 0;
        for await (const label of timers.setInterval(5, 'item ')) {
          console.log(label + ++count);
          if (count === 1) {
            await timers.setTimeout(50);
            setImmediate(() => console.log('immediate'));
          }
          if (count === 3) break;
        }
      })();
    expect:
      - profiles: node16..
        orders:
          - [item 1, item 2, item 3, immediate]
          - [item 1, item 2, immediate, item 3]

  - name: share-the-queues
    rule: The promise forms use the same lists and queue as the callback forms.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const timers = require('timers/promises');
      timers.setTimeout(1).then(() => console.log('promise timeout'));
      timers.scheduler.wait(1).then(() => console.log('scheduler.wait'));
      setTimeout(() => console.log('callback timeout'), 1);
      timers.setImmediate().then(() => console.log('promise immediate'));
      timers.scheduler.yield().then(() => console.log('scheduler.yield'));
      setImmediate(() => console.log('callback immediate'));
      spin(5);
    expect:
      - profiles: node16..
        orders:
          - [promise timeout, scheduler.wait, callback timeout, promise immediate, scheduler.yield, callback immediate]
