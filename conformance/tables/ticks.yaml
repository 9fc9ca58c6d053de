version: 1
topic: ticks
cases:
  - name: tick-before-immediate
    rule: nextTick runs before an immediate that was queued earlier.
    program:
      main:
        - set_immediate: {log: immediate}
        - next_tick: {log: tick}
    expect:
      - profiles: node8..
        orders:
          - [tick, immediate]

  - name: tick-before-overdue-timer
    rule: nextTick runs before a timer that is already due.
    program:
      main:
        - set_timeout: {log: timer, delay_ms: 1}
        - busy_ms: 2
        - next_tick: {log: tick}
    expect:
      - profiles: node8..
        orders:
          - [tick, timer]

  - name: tick-before-microtask
    rule: Ticks run before microtasks that were queued earlier.
    program:
      main:
        - queue_microtask: {log: microtask}
        - next_tick: {log: tick}
        - log: main
    expect:
      - profiles: node8..
        orders:
          - [main, tick, microtask]

  - name: ticks-keep-their-order
    rule: A tick queued by a tick goes to the back of the queue.
    program:
      main:
        - next_tick: {callback: a}
        - next_tick: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - next_tick: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: microtasks-keep-their-order
    rule: A microtask queued by a microtask goes to the back of the queue.
    program:
      main:
        - queue_microtask: {callback: a}
        - queue_microtask: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - queue_microtask: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: nested-tick-before-microtask
    rule: The tick queue empties, new ticks included, before any microtask.
    program:
      main:
        - queue_microtask: {log: microtask}
        - next_tick: {callback: outer}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - next_tick: {log: inner}
    expect:
      - profiles: node8..
        orders:
          - [outer, inner, microtask]

  - name: nested-microtask-before-tick
    rule: Inside a microtask, new microtasks run before new ticks.
    program:
      main:
        - queue_microtask: {callback: outer}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - next_tick: {log: tick}
            - queue_microtask: {log: inner}
    expect:
      - profiles: node8..
        orders:
          - [outer, inner, tick]

  - name: drain-repeats
    rule: The drain alternates until both queues are empty.
    program:
      main:
        - set_immediate: {log: immediate}
        - next_tick: {callback: tick}
      callbacks:
        - label: tick
          operations:
            - log: tick
            - queue_microtask: {callback: microtask}
        - label: microtask
          operations:
            - log: microtask
            - next_tick: {callback: tick}
              last_run: 2
    expect:
      - profiles: node8..
        orders:
          - [tick, microtask, tick, microtask, tick, microtask, immediate]

  - name: drain-after-timer
    rule: A timer is followed by its ticks, then its microtasks, then its immediates.
    program:
      main:
        - set_timeout: {callback: timer, delay_ms: 1}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - set_immediate: {log: immediate}
            - queue_microtask: {log: microtask}
            - next_tick: {log: tick}
    expect:
      - profiles: node8..
        orders:
          - [timer, tick, microtask, immediate]

  - name: drain-after-io
    rule: An I/O callback is followed by its ticks, then its microtasks, then its immediates.
    program:
      main:
        - start_io: {callback: io}
      callbacks:
        - label: io
          operations:
            - log: io
            - set_immediate: {log: immediate}
            - queue_microtask: {log: microtask}
            - next_tick: {log: tick}
    expect:
      - profiles: node8..
        orders:
          - [io, tick, microtask, immediate]

  - name: drain-between-timers
    rule: From Node 11, ticks and microtasks drain between two timers of one list.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 2}
        - set_timeout: {log: b, delay_ms: 2}
        - busy_ms: 3
      callbacks:
        - label: a
          operations:
            - log: a
            - queue_microtask: {log: a microtask}
            - next_tick: {log: a tick}
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, a tick, a microtask]
      - profiles: node12..
        orders:
          - [a, a tick, a microtask, b]

  - name: drain-between-immediates
    rule: From Node 11, ticks and microtasks drain between two immediates.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - queue_microtask: {log: a microtask}
            - next_tick: {log: a tick}
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, a tick, a microtask]
      - profiles: node12..
        orders:
          - [a, a tick, a microtask, b]

  - name: microtask-chain-starves-loop
    rule: A chain of microtasks ends before an overdue timer runs.
    program:
      main:
        - set_timeout: {log: timer, delay_ms: 1}
        - busy_ms: 2
        - queue_microtask: {callback: link}
      callbacks:
        - label: link
          operations:
            - log: link
            - queue_microtask: {callback: link}
              last_run: 4
    expect:
      - profiles: node8..
        orders:
          - [link, link, link, link, link, timer]

  - name: immediate-from-tick-joins-batch
    rule: An immediate queued by a tick of the main script runs in the first batch.
    program:
      main:
        - next_tick: {callback: tick}
        - set_immediate: {callback: a}
      callbacks:
        - label: tick
          operations:
            - log: tick
            - set_immediate: {log: b}
        - label: a
          operations:
            - log: a
            - set_immediate: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [tick, a, b, c]

  - name: queue-microtask-shares-promise-queue
    rule: queueMicrotask and promise jobs share one first-in first-out queue, behind ticks.
    script: |
      queueMicrotask(() => console.log('microtask 1'));
      Promise.resolve().then(() => console.log('promise'));
      queueMicrotask(() => console.log('microtask 2'));
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: node12..
        orders:
          - [tick, microtask 1, promise, microtask 2]

  - name: tick-and-promise-queues-alternate
    rule: Ticks drain whole, then promise jobs drain whole, and this repeats until both are empty.
    script: |
      Promise.resolve().then(() => {
        console.log('promise 1');
        process.nextTick(() => console.log('tick from promise'));
        Promise.resolve().then(() => console.log('promise 2'));
      });
      process.nextTick(() => {
        console.log('tick 1');
        Promise.resolve().then(() => console.log('promise from tick'));
        process.nextTick(() => console.log('tick 2'));
      });
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8..
        orders:
          - [tick 1, tick 2, promise 1, promise from tick, promise 2, tick from promise, immediate]

  - name: tick-chain-starves-loop
    rule: No limit cuts a chain of ticks short, even with a timer overdue.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let count = 0;
      setTimeout(() => console.log('timer after ' + count), 1);
      spin(3);
      (function again() {
        if (++count < 50000) process.nextTick(again);
      })();
    expect:
      - profiles: node8..
        orders:
          - [timer after 50000]

  - name: ticks-between-immediates
    rule: From Node 11, ticks and promise jobs run between two immediates of one batch.
    script: |
      for (const name of ['a', 'b']) {
        setImmediate(() => {
          console.log(name);
          Promise.resolve().then(() => console.log(name + ' promise'));
          process.nextTick(() => console.log(name + ' tick'));
        });
      }
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, a tick, b tick, a promise, b promise]
      - profiles: node12..
        orders:
          - [a, a tick, a promise, b, b tick, b promise]

  - name: ticks-between-timer-lists
    rule: Ticks run between due timers of different durations in every version.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        console.log('a');
        process.nextTick(() => console.log('a tick'));
      }, 1);
      setTimeout(() => console.log('b'), 2);
      spin(5);
    expect:
      - profiles: node8..
        orders:
          - [a, a tick, b]

  - name: ticks-between-timers-race
    rule: With no spin the two timers may or may not share a pass, which shows before Node 11.
    script: |
      setTimeout(() => {
        console.log('a');
        Promise.resolve().then(() => console.log('a promise'));
      }, 0);
      setTimeout(() => console.log('b'), 0);
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, a promise]
          - [a, a promise, b]
      - profiles: node12..
        orders:
          - [a, a promise, b]

  - name: ticks-between-timers
    rule: From Node 11, ticks and promise jobs run between two due timers of one list.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      for (const name of ['a', 'b']) {
        setTimeout(() => {
          console.log(name);
          Promise.resolve().then(() => console.log(name + ' promise'));
          process.nextTick(() => console.log(name + ' tick'));
        }, 1);
      }
      spin(5);
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, a tick, b tick, a promise, b promise]
      - profiles: node12..
        orders:
          - [a, a tick, a promise, b, b tick, b promise]
