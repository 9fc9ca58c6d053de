version: 1
topic: pending
cases:
  - name: before-poll
    rule: Pending callbacks run before the pool results of their turn.
    program:
      main:
        - start_io: {log: job}
        - start_io: {log: pending, kind: pending}
        - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [pending, job]

  - name: first-in-first-out
    rule: Pending callbacks keep their order, with a drain after each.
    program:
      main:
        - start_io: {callback: a, kind: pending}
        - start_io: {log: b, kind: pending}
      callbacks:
        - label: a
          operations:
            - log: a
            - next_tick: {log: a tick}
    expect:
      - profiles: node8..
        orders:
          - [a, a tick, b]

  - name: after-all-due-timers
    rule: An error deferred by a timer waits for the other due timers.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 1}
        - set_timeout: {log: b, delay_ms: 1}
        - busy_ms: 2
      callbacks:
        - label: a
          operations:
            - log: a
            - start_io: {log: pending, kind: pending}
    expect:
      - profiles: node8..
        orders:
          - [a, b, pending]

  - name: retried-after-poll
    rule: From libuv 1.44.2, what poll defers runs before check.
    program:
      main:
        - start_io: {callback: poll}
      callbacks:
        - label: poll
          operations:
            - log: poll
            - set_immediate: {log: immediate}
            - start_io: {log: pending, kind: pending}
    expect:
      - profiles: node8..node12
        orders:
          - [poll, immediate, pending]
      - profiles: node14..
        orders:
          - [poll, pending, immediate]

  - name: nested-before-check
    rule: From libuv 1.44.2, what a pending callback defers also runs before check.
    program:
      main:
        - set_immediate: {log: immediate}
        - start_io: {callback: outer, kind: pending}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - start_io: {log: inner, kind: pending}
    expect:
      - profiles: node8..node12
        orders:
          - [outer, immediate, inner]
      - profiles: node14..
        orders:
          - [outer, inner, immediate]

  - name: retried-eight-times
    rule: From libuv 1.44.2, the pending queue is retried eight times after poll and no more.
    program:
      main:
        - set_immediate: {log: immediate}
        - start_io: {callback: link, kind: pending}
      callbacks:
        - label: link
          operations:
            - log: link
            - start_io: {callback: link, kind: pending}
              last_run: 10
    expect:
      - profiles: node8..node12
        orders:
          - [link, immediate, link, link, link, link, link, link, link, link, link, link]
      - profiles: node14..
        orders:
          - [link, link, link, link, link, link, link, link, link, immediate, link, link]

  - name: vs-zero-timeout
    rule: A pending callback and a zero timeout of the main script run in either order.
    program:
      main:
        - start_io: {log: pending, kind: pending}
        - set_timeout: {log: timeout}
    expect:
      - profiles: node8..
        orders:
          - [pending, timeout]
          - [timeout, pending]
