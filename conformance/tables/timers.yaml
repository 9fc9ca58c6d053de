version: 1
topic: timers
cases:
  - name: equal-delays-keep-order
    rule: Timers of one delay fire in the order of their calls.
    program:
      main:
        - set_timeout: {log: a, delay_ms: 5}
        - set_timeout: {log: b, delay_ms: 5}
        - set_timeout: {log: c, delay_ms: 5}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: shortest-first-is-guaranteed
    rule: Timers started shortest first always fire in that order.
    program:
      main:
        - set_timeout: {log: a, delay_ms: 2}
        - set_timeout: {log: b, delay_ms: 4}
        - set_timeout: {log: c, delay_ms: 6}
    times_ms: {a: 2, b: 4, c: 6}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: longest-first-can-stall
    rule: A longer timer started first wins if enough time passes between the calls.
    program:
      main:
        - set_timeout: {log: long, delay_ms: 20}
        - set_timeout: {log: short, delay_ms: 10}
    expect:
      - profiles: node8..
        orders:
          - [short, long]
          - [long, short]

  - name: start-is-read-at-the-call
    rule: A timer counts from its own call, so one that has fallen due stays ahead.
    program:
      main:
        - set_timeout: {log: long, delay_ms: 5}
        - busy_ms: 6
        - set_timeout: {log: short, delay_ms: 1}
    expect:
      - profiles: node8..
        orders:
          - [long, short]

  - name: tie-goes-to-the-older-list
    rule: Of two lists with one deadline, the older runs first.
    program:
      main:
        - set_timeout: {log: older, delay_ms: 3}
        - busy_ms: 2
        - set_timeout: {log: newer, delay_ms: 1}
    expect:
      - profiles: node8..
        orders:
          - [older, newer]

  - name: nested-after-sibling
    rule: A timer started by a timer goes behind the others of its delay.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 2}
        - set_timeout: {log: b, delay_ms: 2}
      callbacks:
        - label: a
          operations:
            - log: a
            - set_timeout: {log: c, delay_ms: 2}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: nested-counts-from-its-call
    rule: A nested timer counts from its call, not from its parent's deadline.
    program:
      main:
        - set_timeout: {callback: outer, delay_ms: 5}
        - set_timeout: {log: other, delay_ms: 8}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - busy_ms: 5
            - set_timeout: {log: inner, delay_ms: 2}
    expect:
      - profiles: node8..
        orders:
          - [outer, other, inner]
          - [outer, inner, other]

  - name: list-drains-whole
    rule: An overdue list runs whole, ahead of a timer with an earlier deadline.
    program:
      main:
        - set_timeout: {log: a, delay_ms: 2}
        - set_timeout: {log: b, delay_ms: 3}
        - busy_ms: 4
        - set_timeout: {log: c, delay_ms: 2}
        - busy_ms: 3
    expect:
      - profiles: node8..
        orders:
          - [a, c, b]

  - name: cleared-before-loop
    rule: A cleared timer does not fire.
    program:
      main:
        - set_timeout: {log: a, delay_ms: 1}
        - set_timeout: {log: b, handle: b, delay_ms: 1}
        - set_timeout: {log: c, delay_ms: 1}
        - cancel: b
    expect:
      - profiles: node8..
        orders:
          - [a, c]

  - name: cleared-by-earlier-timer
    rule: A timer can clear a later one that is already due.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 1}
        - set_timeout: {log: b, handle: b, delay_ms: 2}
        - set_timeout: {log: c, delay_ms: 3}
        - busy_ms: 4
      callbacks:
        - label: a
          operations:
            - log: a
            - cancel: b
    expect:
      - profiles: node8..
        orders:
          - [a, c]

  - name: cleared-by-tick
    rule: A tick clears a timer of another list in time.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 1}
        - set_timeout: {log: b, handle: b, delay_ms: 2}
        - busy_ms: 3
      callbacks:
        - label: a
          operations:
            - log: a
            - next_tick: {callback: tick}
        - label: tick
          operations:
            - log: tick
            - cancel: b
    expect:
      - profiles: node8..
        orders:
          - [a, tick]

  - name: cleared-by-immediate-race
    rule: An immediate that clears a zero timeout may come too late.
    program:
      main:
        - set_timeout: {log: timeout, handle: t}
        - set_immediate: {callback: immediate}
      callbacks:
        - label: immediate
          operations:
            - log: immediate
            - cancel: t
    expect:
      - profiles: node8..
        orders:
          - [immediate]
          - [timeout, immediate]

  - name: clearing-after-fire-is-harmless
    rule: Clearing a timer that has fired does not release the loop from another.
    program:
      main:
        - set_timeout: {log: a, handle: a, delay_ms: 1}
        - set_timeout: {callback: b, delay_ms: 2}
      callbacks:
        - label: b
          operations:
            - log: b
            - cancel: a
            - set_timeout: {log: c, delay_ms: 2}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: cleared-long-timer-ends-loop
    rule: Clearing the only timer lets the process end without the wait.
    program:
      main:
        - on_exit: {log: exit}
        - set_timeout: {log: never, handle: t, delay_ms: 3600000}
        - cancel: t
    times_ms: {exit: 0}
    expect:
      - profiles: node8..
        orders:
          - [exit]

  - name: equal-timers-may-split
    rule: Two timers of one delay may fall in different turns.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 2}
        - set_timeout: {log: b, delay_ms: 2}
      callbacks:
        - label: a
          operations:
            - log: a
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [a, b, immediate]
          - [a, immediate, b]

  - name: cleared-in-same-pass
    rule: A due timer can be cancelled by the callback before it, and from Node 11 by that callback's tick.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        console.log('a');
        clearTimeout(b);
        process.nextTick(() => clearTimeout(c));
      }, 1);
      const b = setTimeout(() => console.log('b'), 1);
      const c = setTimeout(() => console.log('c'), 1);
      setTimeout(() => console.log('d'), 1);
      spin(5);
    expect:
      - profiles: node8..node10
        orders:
          - [a, c, d]
      - profiles: node12..
        orders:
          - [a, d]

  - name: due-during-pass-clock-read-race
    rule: A busy timer that reads the loop clock lets another join its pass on Node 8 and 10, and can delay it from Node 11.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        console.log('a');
        setImmediate(() => {
          console.log('immediate 1');
          setImmediate(() => console.log('immediate 2'));
        });
        spin(40);
        setTimeout(() => {}, 5);
      }, 1);
      setTimeout(() => console.log('b'), 30);
    expect:
      - profiles: node8..node10
        orders:
          - [a, b, immediate 1, immediate 2]
      - profiles: node12..
        orders:
          - [a, immediate 1, immediate 2, b]
          - [a, immediate 1, b, immediate 2]
          - [a, b, immediate 1, immediate 2]

  - name: due-during-pass-waits
    rule: A timer that falls due while another timer callback is busy waits for the next pass.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        console.log('a');
        setImmediate(() => {
          console.log('immediate 1');
          setImmediate(() => console.log('immediate 2'));
        });
        spin(40);
      }, 1);
      setTimeout(() => console.log('b'), 30);
    expect:
      - profiles: node8..
        orders:
          - [a, immediate 1, b, immediate 2]
          - [a, b, immediate 1, immediate 2]

  - name: list-drains-past-earlier-deadline
    rule: When all are overdue the 10 ms list drains whole, so c (due at 40) overtakes b (due at 15).
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a 10ms'), 10);
      setTimeout(() => console.log('b 15ms'), 15);
      spin(30);
      setTimeout(() => console.log('c 10ms'), 10);
      spin(15);
    expect:
      - profiles: node8..
        orders:
          - [a 10ms, c 10ms, b 15ms]

  - name: list-keeps-expiry-of-cleared-head
    rule: A list keeps the rank its cleared head gave it, so c (due at 40) overtakes b (due at 20).
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const a = setTimeout(() => console.log('a 10ms'), 10);
      setTimeout(() => console.log('b 20ms'), 20);
      spin(30);
      setTimeout(() => console.log('c 10ms'), 10);
      clearTimeout(a);
      spin(15);
    expect:
      - profiles: node8..
        orders:
          - [c 10ms, b 20ms]

  - name: list-pauses-at-first-not-due
    rule: The 10 ms list stops at a member that is not yet due, which lets the 15 ms list run.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a 10ms'), 10);
      setTimeout(() => console.log('b 15ms'), 15);
      spin(30);
      setTimeout(() => console.log('c 10ms'), 10);
    expect:
      - profiles: node8..
        orders:
          - [a 10ms, b 15ms, c 10ms]
          - [a 10ms, c 10ms, b 15ms]

  - name: pass-repeats-after-tick-reads-clock
    rule: A busy tick after the last timer refreshes the loop clock; libuv before 1.48 then fires timers again before check.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        console.log('a');
        setImmediate(() => console.log('immediate'));
        process.nextTick(() => {
          spin(40);
          setTimeout(() => {}, 5);
        });
      }, 1);
      setTimeout(() => console.log('b'), 30);
    expect:
      - profiles: node8..node20
        orders:
          - [a, b, immediate]
      - profiles: node22..
        orders:
          - [a, immediate, b]
          - [a, b, immediate]

  - name: start-is-read-at-the-call-script
    rule: A timer starts at its own call, not at the start of the script.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a 10ms'), 10);
      spin(20);
      setTimeout(() => console.log('b 1ms'), 1);
    expect:
      - profiles: node8..
        orders:
          - [a 10ms, b 1ms]

  - name: two-then-one-race
    rule: Each setTimeout reads the clock afresh, so a 2 ms timer can fire before a later 1 ms timer.
    script: |
      setTimeout(() => console.log('a 2ms'), 2);
      setTimeout(() => console.log('b 1ms'), 1);
    expect:
      - profiles: node8..
        orders:
          - [b 1ms, a 2ms]
          - [a 2ms, b 1ms]
