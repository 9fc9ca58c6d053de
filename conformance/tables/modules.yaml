version: 1
topic: modules
cases:
  - name: immediate-vs-overdue-timer
    rule: A module body runs inside poll up to Node 20, so its immediate wins, and before the loop from Node 22.
    entry: main.mjs
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('timeout'), 0);
      setImmediate(() => console.log('immediate'));
      spin(5);
    expect:
      - profiles: node12..node20
        orders:
          - [immediate, timeout]
      - profiles: node22..
        orders:
          - [timeout, immediate]

  - name: promise-before-tick
    rule: A module body runs inside a microtask drain, so its promise jobs beat its ticks.
    entry: main.mjs
    script: |
      process.nextTick(() => console.log('tick'));
      Promise.resolve().then(() => console.log('promise'));
      console.log('end');
    expect:
      - profiles: node12..
        orders:
          - [end, promise, tick]

  - name: unsettled-await-exit-code
    rule: A top-level await that never settles does not hold the loop; the exit code is 13.
    entry: main.mjs
    script: |
      process.on('exit', (code) => console.log('exit ' + code));
      console.log('before');
      await new Promise(() => {});
      console.log('never');
    expect:
      - profiles: node14..node20
        orders:
          - {lines: [before, exit 0], exit_code: 13}
      - profiles: node22..
        orders:
          - {lines: [before, exit 13], exit_code: 13}
