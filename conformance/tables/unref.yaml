version: 1
topic: unref
cases:
  - name: timer-alone-never-fires
    rule: An unreferenced timer does not start the loop.
    program:
      main:
        - on_exit: {log: exit}
        - set_timeout: {log: never, handle: t, delay_ms: 1}
        - unref: t
    expect:
      - profiles: node8..
        orders:
          - [exit]

  - name: timer-fires-while-held
    rule: An unreferenced timer fires if a later timer holds the loop.
    program:
      main:
        - set_timeout: {log: unref timer, handle: t, delay_ms: 1}
        - unref: t
        - set_timeout: {log: holder, delay_ms: 10}
    expect:
      - profiles: node8..
        orders:
          - [unref timer, holder]

  - name: ref-undoes-unref
    rule: One ref undoes any number of unrefs.
    program:
      main:
        - set_timeout: {log: timer, handle: t, delay_ms: 2}
        - unref: t
        - unref: t
        - ref: t
    expect:
      - profiles: node8..
        orders:
          - [timer]

  - name: unref-undoes-ref
    rule: One unref undoes any number of refs.
    program:
      main:
        - on_exit: {log: exit}
        - set_timeout: {log: never, handle: t, delay_ms: 2}
        - ref: t
        - ref: t
        - unref: t
    expect:
      - profiles: node8..
        orders:
          - [exit]

  - name: later-timer-may-fire
    rule: An unreferenced timer after the last referenced one fires only if it is already due.
    program:
      main:
        - set_timeout: {log: holder, delay_ms: 1}
        - set_timeout: {log: unref timer, handle: t, delay_ms: 5}
        - unref: t
    expect:
      - profiles: node8..
        orders:
          - [holder]
          - [holder, unref timer]

  - name: interval-lets-go
    rule: An interval that unreferences itself lets the process end.
    program:
      main:
        - on_exit: {log: exit}
        - set_interval: {callback: interval, handle: i, delay_ms: 2}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - unref: i
            - cancel: i
              first_run: 2
    expect:
      - profiles: node8..node18
        orders:
          - [interval, exit]
      - profiles: node20..
        orders:
          - [interval, exit]
          - [interval, interval, exit]

  - name: immediate-alone-never-runs
    rule: An unreferenced immediate does not start the loop.
    program:
      main:
        - on_exit: {log: exit}
        - set_immediate: {log: never, handle: i}
        - unref: i
    expect:
      - profiles: node10..
        orders:
          - [exit]

  - name: immediate-runs-with-its-batch
    rule: An unreferenced immediate keeps its place in a batch that runs anyway.
    program:
      main:
        - set_immediate: {log: a}
        - set_immediate: {log: b, handle: b}
        - unref: b
        - set_immediate: {log: c}
    expect:
      - profiles: node10..
        orders:
          - [a, b, c]

  - name: immediate-ref-again
    rule: An immediate that is referenced again holds the loop.
    program:
      main:
        - set_immediate: {log: immediate, handle: i}
        - unref: i
        - ref: i
    expect:
      - profiles: node10..
        orders:
          - [immediate]

  - name: immediate-from-last-immediate
    rule: An unreferenced immediate queued by the last immediate never runs.
    program:
      main:
        - on_exit: {log: exit}
        - set_immediate: {callback: last}
      callbacks:
        - label: last
          operations:
            - log: last
            - set_immediate: {log: never, handle: i}
            - unref: i
    expect:
      - profiles: node10..
        orders:
          - [last, exit]

  - name: immediate-from-io
    rule: An unreferenced immediate queued in poll runs in that turn.
    program:
      main:
        - start_io: {callback: io}
      callbacks:
        - label: io
          operations:
            - log: io
            - set_immediate: {log: unref immediate, handle: i}
            - unref: i
    expect:
      - profiles: node10..
        orders:
          - [io, unref immediate]

  - name: timer-due-in-last-poll
    rule: From libuv 1.45, an unreferenced timer that falls due in the last I/O callback fires.
    program:
      main:
        - start_io: {callback: io}
      callbacks:
        - label: io
          operations:
            - log: io
            - set_timeout: {log: unref timer, handle: t, delay_ms: 1}
            - unref: t
            - busy_ms: 2
    expect:
      - profiles: node8..node18
        orders:
          - [io]
      - profiles: node20..
        orders:
          - [io, unref timer]

  - name: timer-ref-is-a-flag
    rule: ref() and unref() set a flag and do not count; hasRef() reads it.
    script: |
      const timer = setTimeout(() => console.log('fired'), 5);
      console.log(String(timer.unref().unref().hasRef()));
      console.log(String(timer.ref().hasRef()));
      setTimeout(() => console.log('never'), 250).ref().ref().unref();
    expect:
      - profiles: node12..
        orders:
          - [false, true, fired]
          - [false, true, fired, never]

  - name: immediate-after-first-pass
    rule: A timer run by the pass that opens uv_run is always followed by one whole turn.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => {
        console.log('timer');
        setImmediate(() => console.log('unref immediate')).unref();
      }, 1);
      spin(5);
    expect:
      - profiles: node10..
        orders:
          - [timer, unref immediate]

  - name: immediate-after-last-timer
    rule: libuv before 1.45 finishes the turn after the last timer, so this unref'd immediate runs.
    script: |
      setImmediate(() => {
        setTimeout(() => {
          console.log('timer');
          setImmediate(() => console.log('unref immediate')).unref();
        }, 5);
      });
    expect:
      - profiles: node10..node18
        orders:
          - [timer, unref immediate]
      - profiles: node20..
        orders:
          - [timer]

  - name: immediate-does-not-wake-poll
    rule: An unref'd immediate waits until something else ends the poll.
    script: |
      setTimeout(() => {
        const start = Date.now();
        setImmediate(() => console.log(Date.now() - start >= 30 ? 'immediate waited' : 'immediate at once')).unref();
        setTimeout(() => console.log('timer'), 40);
      }, 20);
    expect:
      - profiles: node10..
        partial: true
        orders:
          - [immediate at once, timer]
          - [immediate waited, timer]

  - name: only-work-never-starts-loop
    rule: With nothing ref'd the loop does not turn once, even for an overdue timer.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('never'), 1).unref();
      spin(5);
      console.log('end');
    expect:
      - profiles: node8..
        orders:
          - [end]

  - name: timer-after-last-immediate
    rule: libuv 1.45 runs timers before it asks whether the loop is alive, so this overdue unref'd timer fires.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setImmediate(() => {
        console.log('immediate');
        setTimeout(() => console.log('unref timer'), 1).unref();
        spin(5);
      });
    expect:
      - profiles: node8..node18
        orders:
          - [immediate]
      - profiles: node20..
        orders:
          - [immediate, unref timer]

  - name: timer-place-in-list
    rule: An unref'd timer fires while other work holds the loop; before Node 11 it leaves its list.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a'), 5);
      setTimeout(() => console.log('b unref'), 5).unref();
      setTimeout(() => console.log('c'), 5);
      spin(10);
    expect:
      - profiles: node8..node10
        orders:
          - [a, c, b unref]
      - profiles: node12..
        orders:
          - [a, b unref, c]
