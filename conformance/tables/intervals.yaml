version: 1
topic: intervals
cases:
  - name: repeats-until-cleared
    rule: An interval runs until its own callback clears it.
    program:
      main:
        - set_interval: {callback: interval, handle: i, delay_ms: 2}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - cancel: i
              first_run: 3
    expect:
      - profiles: node8..
        orders:
          - [interval, interval, interval]

  - name: cleared-before-first-run
    rule: An interval cleared at once never runs.
    program:
      main:
        - set_interval: {log: never, handle: i, delay_ms: 1}
        - cancel: i
        - set_timeout: {log: done, delay_ms: 3}
    expect:
      - profiles: node8..
        orders:
          - [done]

  - name: cleared-by-its-tick
    rule: An interval cleared by its own tick does not run again.
    program:
      main:
        - set_interval: {callback: interval, handle: i, delay_ms: 1}
        - set_timeout: {log: done, delay_ms: 5}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - next_tick: {callback: tick}
        - label: tick
          operations:
            - log: tick
            - cancel: i
    expect:
      - profiles: node8..
        orders:
          - [interval, tick, done]

  - name: cleared-by-its-immediate
    rule: An interval's immediate runs before its next period, however late that is.
    program:
      main:
        - set_interval: {callback: interval, handle: i, delay_ms: 1}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - set_immediate: {callback: immediate}
            - busy_ms: 3
        - label: immediate
          operations:
            - log: immediate
            - cancel: i
    expect:
      - profiles: node8
        partial: true
        orders:
          - [interval, immediate]
          - [interval, interval, immediate, immediate]
          - [interval, interval, interval, immediate, immediate, immediate]
          - [interval, interval, interval, interval, immediate, immediate, immediate, immediate]
      - profiles: node10..
        orders:
          - [interval, immediate]

  - name: first-run-keeps-list-order
    rule: An interval shares the list of the timeouts with its delay.
    program:
      main:
        - set_timeout: {log: before, delay_ms: 3}
        - set_interval: {callback: interval, handle: i, delay_ms: 3}
        - set_timeout: {log: after, delay_ms: 3}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - cancel: i
    expect:
      - profiles: node8..
        orders:
          - [before, interval, after]

  - name: two-intervals-alternate
    rule: Two intervals of one period take turns.
    program:
      main:
        - set_interval: {callback: a, handle: a, delay_ms: 2}
        - set_interval: {callback: b, handle: b, delay_ms: 2}
      callbacks:
        - label: a
          operations:
            - log: a
            - cancel: a
              first_run: 2
        - label: b
          operations:
            - log: b
            - cancel: b
              first_run: 2
    expect:
      - profiles: node8..
        orders:
          - [a, b, a, b]

  - name: clears-its-sibling
    rule: An interval can clear another that is due in the same pass.
    program:
      main:
        - set_interval: {callback: a, handle: a, delay_ms: 2}
        - set_interval: {log: b, handle: b, delay_ms: 2}
        - busy_ms: 3
      callbacks:
        - label: a
          operations:
            - log: a
            - cancel: b
            - cancel: a
              first_run: 2
    expect:
      - profiles: node8..
        orders:
          - [a, a]

  - name: vs-timeout
    rule: A late interval can be overtaken by a timeout that is due after its second period.
    program:
      main:
        - set_interval: {callback: interval, handle: i, delay_ms: 4}
        - set_timeout: {log: timeout, delay_ms: 10}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - cancel: i
              first_run: 2
    expect:
      - profiles: node8..
        orders:
          - [interval, interval, timeout]
          - [interval, timeout, interval]

  - name: drain-after-each-run
    rule: Ticks and microtasks drain after each run of an interval.
    program:
      main:
        - set_interval: {callback: interval, handle: i, delay_ms: 1}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - queue_microtask: {log: microtask}
            - next_tick: {log: tick}
            - cancel: i
              first_run: 2
    expect:
      - profiles: node8..
        orders:
          - [interval, tick, microtask, interval, tick, microtask]

  - name: does-not-catch-up
    rule: "Missed periods are dropped: one run per timers pass."
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let runs = 0;
      const interval = setInterval(() => {
        console.log('run ' + ++runs);
        setImmediate(() => console.log('immediate'));
        if (runs === 2) clearInterval(interval);
      }, 5);
      spin(30);
    expect:
      - profiles: node8
        orders:
          - [run 1, immediate, run 2, immediate]
          - [run 1, run 2, immediate, immediate]
      - profiles: node10..
        orders:
          - [run 1, immediate, run 2, immediate]

  - name: rearms-behind-new-timeout
    rule: The interval rejoins its list after its callback, behind a timeout of equal delay made there.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let runs = 0;
      const interval = setInterval(() => {
        console.log('run ' + ++runs);
        if (runs === 2) return clearInterval(interval);
        spin(5);
        setTimeout(() => console.log('timeout'), 10);
      }, 10);
    expect:
      - profiles: node8..
        orders:
          - [run 1, timeout, run 2]

  - name: rearms-from-callback-start
    rule: An interval counts from the start of its callback, and on Node 8 from its end.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let runs = 0;
      const interval = setInterval(() => {
        console.log('run ' + ++runs);
        if (runs === 2) return clearInterval(interval);
        setTimeout(() => console.log('marker +55'), 55);
        spin(30);
      }, 40);
    expect:
      - profiles: node8
        orders:
          - [run 1, marker +55, run 2]
      - profiles: node10
        orders:
          - [run 1, run 2, marker +55]
          - [run 1, marker +55, run 2]
      - profiles: node12..
        orders:
          - [run 1, run 2, marker +55]
