version: 1
topic: phases
cases:
  - name: script-before-zero-timeouts
    rule: The whole main script runs before two zero timeouts, which keep their order.
    program:
      main:
        - log: start
        - set_timeout: {log: first timeout}
        - log: middle
        - set_timeout: {log: second timeout}
        - log: end
    expect:
      - profiles: node8..
        orders:
          - [start, middle, end, first timeout, second timeout]

  - name: timeout-vs-immediate-from-main
    rule: From the main script, a zero timeout and an immediate run in either order.
    program:
      main:
        - set_timeout: {log: timeout}
        - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [immediate, timeout]
          - [timeout, immediate]

  - name: timeout-vs-immediate-from-io
    rule: From an I/O callback, an immediate always beats a zero timeout.
    program:
      main:
        - start_io: {callback: io}
      callbacks:
        - label: io
          operations:
            - log: io
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [io, immediate, timeout]

  - name: timeout-vs-immediate-from-timer
    rule: From a timer, an immediate always beats a zero timeout.
    program:
      main:
        - set_timeout: {callback: timer, delay_ms: 1}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8
        orders:
          - [timer, immediate, timeout]
          - [timer, timeout, immediate]
      - profiles: node10..
        orders:
          - [timer, immediate, timeout]

  - name: timeout-vs-immediate-from-immediate
    rule: From an immediate, a zero timeout and another immediate run in either order.
    program:
      main:
        - set_immediate: {callback: outer}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [outer, immediate, timeout]
          - [outer, timeout, immediate]

  - name: timeout-vs-immediate-from-close
    rule: From a close callback, a zero timeout and an immediate run in either order.
    program:
      main:
        - close_handle: {callback: close}
      callbacks:
        - label: close
          operations:
            - log: close
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [close, immediate, timeout]
          - [close, timeout, immediate]

  - name: timeout-vs-immediate-from-pending
    rule: From a pending callback, an immediate always beats a zero timeout.
    program:
      main:
        - start_io: {callback: pending, kind: pending}
      callbacks:
        - label: pending
          operations:
            - log: pending
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [pending, immediate, timeout]

  - name: timeout-vs-immediate-from-tick
    rule: A tick of the main script leaves the race of a timeout and an immediate open.
    program:
      main:
        - next_tick: {callback: tick}
      callbacks:
        - label: tick
          operations:
            - log: tick
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [tick, immediate, timeout]
          - [tick, timeout, immediate]

  - name: overdue-timeout-beats-immediate
    rule: A timer that is due when the loop starts runs before the first immediate.
    program:
      main:
        - set_immediate: {log: immediate}
        - set_timeout: {log: timeout, delay_ms: 1}
        - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [timeout, immediate]

  - name: one-turn-in-order
    rule: One turn runs timers, pending, check and close, whatever the order of the calls.
    program:
      main:
        - close_handle: {log: close}
        - set_immediate: {log: check}
        - start_io: {log: pending, kind: pending}
        - set_timeout: {log: timers, delay_ms: 1}
        - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [timers, pending, check, close]

  - name: turn-from-poll
    rule: After poll come check, close and timers.
    program:
      main:
        - start_io: {callback: poll}
      callbacks:
        - label: poll
          operations:
            - log: poll
            - set_timeout: {log: timers, delay_ms: 1}
            - close_handle: {log: close}
            - set_immediate: {log: check}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [poll, check, close, timers]

  - name: turn-from-check
    rule: After check come close, timers, pending and the next check.
    program:
      main:
        - set_immediate: {callback: check}
      callbacks:
        - label: check
          operations:
            - log: check
            - set_immediate: {log: next check}
            - start_io: {log: pending, kind: pending}
            - set_timeout: {log: timers, delay_ms: 1}
            - close_handle: {log: close}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [check, close, timers, pending, next check]

  - name: all-four-kinds
    rule: Ticks precede microtasks, and both precede the race of a timeout and an immediate.
    program:
      main:
        - set_timeout: {log: timeout}
        - set_immediate: {log: immediate}
        - queue_microtask: {log: microtask}
        - next_tick: {log: tick}
        - log: main
    expect:
      - profiles: node8..
        orders:
          - [main, tick, microtask, immediate, timeout]
          - [main, tick, microtask, timeout, immediate]

  - name: two-timeouts-and-an-immediate
    rule: With enough stall, two timeouts and an immediate run in all six orders.
    program:
      main:
        - set_timeout: {log: a, delay_ms: 5}
        - set_timeout: {log: b, delay_ms: 1}
        - set_immediate: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [c, b, a]
          - [b, c, a]
          - [c, a, b]
          - [b, a, c]
          - [a, b, c]
          - [a, c, b]

  - name: immediate-chain-yields-to-timers
    rule: A chain of immediates lets a due timer in after one link.
    program:
      main:
        - set_immediate: {callback: link}
      callbacks:
        - label: link
          operations:
            - log: link
            - set_timeout: {log: timer, delay_ms: 1}
              last_run: 1
            - busy_ms: 2
            - set_immediate: {callback: link}
              last_run: 2
    expect:
      - profiles: node8..
        orders:
          - [link, timer, link, link]

  - name: timeout-chain-yields-to-immediates
    rule: Each link of a chain of zero timeouts takes a turn of its own.
    program:
      main:
        - set_timeout: {callback: link}
      callbacks:
        - label: link
          operations:
            - log: link
            - set_timeout: {callback: link}
              last_run: 2
            - set_immediate: {log: immediate}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [link, immediate, link, immediate, link, immediate]

  - name: timeout-vs-immediate-after-spin
    rule: An overdue timer beats an immediate, so every libuv runs a timers pass before the first poll.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setImmediate(() => console.log('immediate'));
      setTimeout(() => console.log('timeout'), 0);
      spin(5);
    expect:
      - profiles: node8..
        orders:
          - [timeout, immediate]

  - name: timeout-vs-immediate-in-immediate-race
    rule: From an immediate either may win, because the timers pass comes before the next check phase.
    script: |
      setImmediate(() => {
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
      });
    expect:
      - profiles: node8..
        orders:
          - [immediate, timeout]
          - [timeout, immediate]

  - name: timeout-vs-immediate-in-io
    rule: "From an I/O callback the immediate wins even when the timer is overdue: timers do not run in poll."
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      require('fs').readFile(__filename, () => {
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
        spin(5);
      });
    expect:
      - profiles: node8..
        orders:
          - [immediate, timeout]

  - name: timeout-vs-immediate-in-timer
    rule: From a timer callback, an immediate beats a new timer even if that is overdue.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
        spin(5);
      }, 1);
    expect:
      - profiles: node8..
        orders:
          - [immediate, timeout]

  - name: timeout-vs-immediate-main-race
    rule: "From the main script either may win: it depends on whether the millisecond has turned by the first timers pass."
    script: |
      setTimeout(() => console.log('timeout'), 0);
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8..
        orders:
          - [immediate, timeout]
          - [timeout, immediate]

  - name: main-script-before-zero-timeouts
    rule: The whole script runs first; a missing delay and a zero delay then fire in call order.
    script: |
      console.log('start');
      setTimeout(() => console.log('no delay'));
      console.log('middle');
      setTimeout(() => console.log('zero delay'), 0);
      console.log('end');
    expect:
      - profiles: node8..
        orders:
          - [start, middle, end, no delay, zero delay]

  - name: phase-has-no-callback-cap
    rule: 20000 due timers all run before the check phase, and 20000 immediates before the next timers pass.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let timers = 0;
      let immediates = 0;
      for (let i = 0; i < 20000; i++) setTimeout(() => timers++, 1);
      setImmediate(() => {
        console.log('timers ' + timers);
        setTimeout(() => console.log('immediates ' + immediates), 1);
        spin(3);
      });
      for (let i = 0; i < 20000; i++) setImmediate(() => immediates++);
      spin(3);
    expect:
      - profiles: node8..
        orders:
          - [timers 20000, immediates 20000]
