version: 1
topic: immediates
cases:
  - name: first-in-first-out
    rule: Immediates run in the order of their calls.
    program:
      main:
        - set_immediate: {log: a}
        - set_immediate: {log: b}
        - set_immediate: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]

  - name: nested-after-batch
    rule: An immediate queued in the check phase runs after the whole batch.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {callback: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - set_immediate: {log: c}
        - label: b
          operations:
            - log: b
            - set_immediate: {log: d}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c, d]

  - name: cleared-before-loop
    rule: A cleared immediate does not run.
    program:
      main:
        - set_immediate: {log: a}
        - set_immediate: {log: b, handle: b}
        - set_immediate: {log: c}
        - cancel: b
    expect:
      - profiles: node8..
        orders:
          - [a, c]

  - name: cleared-by-sibling
    rule: An immediate can clear a later one of its batch.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {log: b, handle: b}
        - set_immediate: {log: c}
      callbacks:
        - label: a
          operations:
            - log: a
            - cancel: b
    expect:
      - profiles: node8..
        orders:
          - [a, c]

  - name: last-cleared-by-sibling
    rule: An immediate can clear the last of its batch and queue another.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {log: b, handle: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - cancel: b
            - set_immediate: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [a, c]

  - name: clears-itself
    rule: An immediate that clears itself does not disturb its batch.
    program:
      main:
        - set_immediate: {callback: a, handle: a}
        - set_immediate: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - cancel: a
    expect:
      - profiles: node8..
        orders:
          - [a, b]

  - name: cleared-twice
    rule: Clearing an immediate twice does not release the loop from another.
    program:
      main:
        - set_immediate: {log: a, handle: a}
        - cancel: a
        - cancel: a
        - set_immediate: {callback: b}
      callbacks:
        - label: b
          operations:
            - log: b
            - set_immediate: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [b, c]

  - name: cleared-only-one-ends-loop
    rule: Clearing the only immediate lets the process end.
    program:
      main:
        - on_exit: {log: exit}
        - set_immediate: {log: never, handle: i}
        - cancel: i
    expect:
      - profiles: node8..
        orders:
          - [exit]

  - name: batch-is-not-interrupted
    rule: A timer that falls due in the check phase waits for the whole batch.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - set_timeout: {log: timer, delay_ms: 1}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [a, b, timer]

  - name: cleared-in-same-batch
    rule: A queued immediate can be cancelled by the one before it, and from Node 11 by that one's tick.
    script: |
      setImmediate(() => {
        console.log('a');
        clearImmediate(b);
        process.nextTick(() => clearImmediate(c));
      });
      const b = setImmediate(() => console.log('b'));
      const c = setImmediate(() => console.log('c'));
      setImmediate(() => console.log('d'));
    expect:
      - profiles: node8..node10
        orders:
          - [a, c, d]
      - profiles: node12..
        orders:
          - [a, d]

  - name: nested-waits-a-turn
    rule: An immediate made in the check phase waits for the next turn, behind a due timer.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setImmediate(() => {
        console.log('a');
        setImmediate(() => console.log('nested'));
        setTimeout(() => console.log('timer'), 1);
        spin(5);
      });
      setImmediate(() => console.log('b'));
    expect:
      - profiles: node8..
        orders:
          - [a, b, timer, nested]
