version: 1
topic: refresh
cases:
  - name: goes-behind-its-list
    rule: A refreshed timer goes behind the others of its delay.
    program:
      main:
        - set_timeout: {log: a, handle: a, delay_ms: 3}
        - set_timeout: {log: b, delay_ms: 3}
        - set_timeout: {log: c, delay_ms: 3}
        - refresh: a
    expect:
      - profiles: node10..
        orders:
          - [b, c, a]

  - name: revives-a-fired-timer
    rule: Refreshing a timer that has fired makes it fire again.
    program:
      main:
        - set_timeout: {callback: timer, handle: t, delay_ms: 1}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - set_immediate: {callback: immediate}
        - label: immediate
          operations:
            - log: immediate
            - refresh: t
              last_run: 1
    expect:
      - profiles: node10..
        orders:
          - [timer, immediate, timer, immediate]

  - name: from-its-own-callback
    rule: A timeout that refreshes itself fires again.
    program:
      main:
        - set_timeout: {callback: timer, handle: t, delay_ms: 1}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - refresh: t
              last_run: 2
    expect:
      - profiles: node10..
        orders:
          - [timer, timer, timer]

  - name: ignores-a-cleared-timer
    rule: Refreshing a cleared timer does nothing.
    program:
      main:
        - set_timeout: {log: never, handle: t, delay_ms: 1}
        - cancel: t
        - refresh: t
        - set_timeout: {log: done, delay_ms: 3}
    expect:
      - profiles: node10..
        orders:
          - [done]

  - name: postpones-a-due-timer
    rule: A due timer that an earlier one refreshes waits for a later turn.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 1}
        - set_timeout: {log: b, handle: b, delay_ms: 2}
        - busy_ms: 3
      callbacks:
        - label: a
          operations:
            - log: a
            - refresh: b
            - set_immediate: {log: immediate}
    expect:
      - profiles: node10
        orders:
          - [a, immediate, b]
          - [a, b, immediate]
      - profiles: node12..
        orders:
          - [a, immediate, b]

  - name: lost-in-the-drain
    rule: From Node 11, a timer refreshed by a tick just before its turn still runs at once.
    program:
      main:
        - set_timeout: {callback: a, delay_ms: 2}
        - set_timeout: {log: b, handle: b, delay_ms: 2}
        - busy_ms: 3
      callbacks:
        - label: a
          operations:
            - log: a
            - next_tick: {callback: tick}
            - set_immediate: {log: immediate}
        - label: tick
          operations:
            - log: tick
            - refresh: b
    expect:
      - profiles: node10
        orders:
          - [a, b, tick, immediate, b]
      - profiles: node12..
        orders:
          - [a, tick, b, immediate]

  - name: then-cleared
    rule: A refreshed timer can still be cleared.
    program:
      main:
        - set_timeout: {callback: timer, handle: t, delay_ms: 1}
        - set_timeout: {log: done, delay_ms: 4}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - refresh: t
              last_run: 1
            - cancel: t
    expect:
      - profiles: node10..
        orders:
          - [timer, done]

  - name: keeps-unref
    rule: Refreshing an unreferenced timer does not make it hold the loop.
    program:
      main:
        - on_exit: {log: exit}
        - set_timeout: {log: never, handle: t, delay_ms: 1}
        - unref: t
        - refresh: t
    expect:
      - profiles: node10..
        orders:
          - [exit]

  - name: overdue-timer-starts-anew
    rule: A refreshed timer counts from the refresh, so the race with an immediate is open again.
    program:
      main:
        - set_timeout: {log: timer, handle: t, delay_ms: 1}
        - busy_ms: 2
        - refresh: t
        - set_immediate: {log: immediate}
    expect:
      - profiles: node10..
        orders:
          - [immediate, timer]
          - [timer, immediate]

  - name: after-fire-and-clear
    rule: refresh() revives a timer that has fired, but not one that was cleared.
    script: |
      const fired = setTimeout(() => console.log('fired'), 1);
      const cleared = setTimeout(() => console.log('cleared'), 1);
      clearTimeout(cleared);
      setTimeout(() => {
        console.log('refresh');
        fired.refresh();
        cleared.refresh();
      }, 10);
    expect:
      - profiles: node10..
        orders:
          - [fired, refresh, fired]

  - name: moves-to-back
    rule: refresh() restarts a timer and puts it last in its list.
    script: |
      const a = setTimeout(() => console.log('a'), 5);
      setTimeout(() => console.log('b'), 5);
      a.refresh();
    expect:
      - profiles: node10..
        orders:
          - [b, a]
