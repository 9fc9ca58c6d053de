version: 1
topic: close
cases:
  - name: after-check
    rule: Close callbacks run after the immediates of their turn.
    program:
      main:
        - close_handle: {log: close}
        - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [immediate, close]

  - name: last-closed-first
    rule: Close callbacks run in the reverse order of the closes.
    program:
      main:
        - close_handle: {log: a}
        - close_handle: {log: b}
        - close_handle: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [c, b, a]

  - name: drain-between
    rule: Ticks and microtasks drain after each close callback.
    program:
      main:
        - close_handle: {log: a}
        - close_handle: {callback: b}
      callbacks:
        - label: b
          operations:
            - log: b
            - queue_microtask: {log: b microtask}
            - next_tick: {log: b tick}
    expect:
      - profiles: node8..
        orders:
          - [b, b tick, b microtask, a]

  - name: nested-waits-a-turn
    rule: A handle closed in the close phase waits for the next turn.
    program:
      main:
        - close_handle: {callback: outer}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - close_handle: {log: inner}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [outer, immediate, inner]

  - name: from-check-joins-the-turn
    rule: A handle closed by an immediate is reported before the next immediate turn.
    program:
      main:
        - set_immediate: {callback: outer}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - set_immediate: {log: inner}
            - close_handle: {log: close}
    expect:
      - profiles: node8..
        orders:
          - [outer, close, inner]

  - name: before-due-timer
    rule: The close phase comes before a timer that fell due in the same turn.
    program:
      main:
        - set_immediate: {callback: immediate}
      callbacks:
        - label: immediate
          operations:
            - log: immediate
            - set_timeout: {log: timer, delay_ms: 1}
            - close_handle: {log: close}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [immediate, close, timer]

  - name: keeps-the-loop-alive
    rule: A closing handle holds the loop for one more turn, in which an unreferenced immediate runs.
    program:
      main:
        - set_immediate: {log: unref immediate, handle: i}
        - unref: i
        - close_handle: {log: close}
    expect:
      - profiles: node10..
        orders:
          - [unref immediate, close]

  - name: ports-last-in-first-out
    rule: MessagePort.close() reaches the close phase with no socket; ticks drain after each close event.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const { MessageChannel } = require('worker_threads');
      for (const name of ['a', 'b']) {
        const { port1 } = new MessageChannel();
        port1.on('close', () => {
          console.log('close ' + name);
          process.nextTick(() => console.log(name + ' tick'));
        });
        port1.close();
      }
      setImmediate(() => {
        console.log('immediate');
        setTimeout(() => console.log('timer'), 1);
        spin(5);
      });
    expect:
      - profiles: node12..
        orders:
          - [immediate, close b, b tick, close a, a tick, timer]
