version: 1
topic: exit
cases:
  - name: before-exit-then-exit
    rule: beforeExit follows the last callback, and exit follows it.
    program:
      main:
        - on_exit: {log: exit}
        - on_before_exit: {log: beforeExit}
        - set_timeout: {log: timer, delay_ms: 1}
    expect:
      - profiles: node8..
        orders:
          - [timer, beforeExit, exit]

  - name: before-exit-without-work
    rule: beforeExit is emitted even if the loop never turned.
    program:
      main:
        - on_before_exit: {log: beforeExit}
        - log: main
    expect:
      - profiles: node8..
        orders:
          - [main, beforeExit]

  - name: timer-revives-the-loop
    rule: A timer started in beforeExit runs, and beforeExit comes again.
    program:
      main:
        - on_exit: {log: exit}
        - on_before_exit: {callback: beforeExit}
      callbacks:
        - label: beforeExit
          operations:
            - log: beforeExit
            - set_timeout: {log: timer, delay_ms: 1}
              last_run: 1
    expect:
      - profiles: node8..
        orders:
          - [beforeExit, timer, beforeExit, exit]

  - name: immediate-revives-the-loop
    rule: An immediate queued in beforeExit runs, and beforeExit comes again.
    program:
      main:
        - on_before_exit: {callback: beforeExit}
      callbacks:
        - label: beforeExit
          operations:
            - log: beforeExit
            - set_immediate: {log: immediate}
              last_run: 2
    expect:
      - profiles: node8..
        orders:
          - [beforeExit, immediate, beforeExit, immediate, beforeExit]

  - name: job-revives-the-loop
    rule: A pool job started in beforeExit is reported, and beforeExit comes again.
    program:
      main:
        - on_before_exit: {callback: beforeExit}
      callbacks:
        - label: beforeExit
          operations:
            - log: beforeExit
            - start_io: {log: job}
              last_run: 1
    expect:
      - profiles: node8..
        orders:
          - [beforeExit, job, beforeExit]

  - name: ticks-do-not-revive
    rule: Ticks and microtasks of beforeExit run, but it does not come again.
    program:
      main:
        - on_exit: {log: exit}
        - on_before_exit: {callback: beforeExit}
      callbacks:
        - label: beforeExit
          operations:
            - log: beforeExit
            - queue_microtask: {log: microtask}
            - next_tick: {log: tick}
    expect:
      - profiles: node8..
        orders:
          - [beforeExit, tick, microtask, exit]

  - name: unref-timer-does-not-revive
    rule: An unreferenced timer started in beforeExit never fires.
    program:
      main:
        - on_exit: {log: exit}
        - on_before_exit: {callback: beforeExit}
      callbacks:
        - label: beforeExit
          operations:
            - log: beforeExit
            - set_timeout: {log: never, handle: t, delay_ms: 1}
            - unref: t
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [beforeExit, exit]

  - name: timers-in-exit-never-fire
    rule: Timers and immediates started in the exit listener never run.
    program:
      main:
        - on_exit: {callback: exit}
      callbacks:
        - label: exit
          operations:
            - log: exit
            - set_timeout: {log: timer}
            - set_immediate: {log: immediate}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [exit]

  - name: exit-in-timer
    rule: process.exit drops the other due timers and skips beforeExit.
    program:
      main:
        - on_before_exit: {log: beforeExit}
        - on_exit: {log: exit}
        - set_timeout: {callback: a, delay_ms: 1}
        - set_timeout: {log: b, delay_ms: 1}
        - busy_ms: 2
      callbacks:
        - label: a
          operations:
            - log: a
            - next_tick: {log: tick}
            - exit: 3
    expect:
      - profiles: node8..
        orders:
          - {lines: [a, exit], exit_code: 3}

  - name: exit-in-microtask
    rule: process.exit drops the other microtasks.
    program:
      main:
        - queue_microtask: {callback: a}
        - queue_microtask: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - exit: 0
    expect:
      - profiles: node8..
        orders:
          - [a]

  - name: exit-in-exit-listener
    rule: process.exit in the exit listener sets the code and emits nothing more.
    program:
      main:
        - on_exit: {callback: exit}
      callbacks:
        - label: exit
          operations:
            - log: exit
            - exit: 5
            - log: never
    expect:
      - profiles: node8..
        orders:
          - {lines: [exit], exit_code: 5}

  - name: before-exit-restarts-loop
    rule: Loop work made in beforeExit starts uv_run again, timers pass first; ticks alone do not.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let calls = 0;
      process.on('beforeExit', () => {
        console.log('beforeExit ' + ++calls);
        process.nextTick(() => console.log('tick'));
        if (calls > 1) return;
        setImmediate(() => console.log('immediate'));
        setTimeout(() => console.log('timer'), 1);
        spin(5);
      });
      process.on('exit', () => console.log('exit'));
    expect:
      - profiles: node8..
        orders:
          - [beforeExit 1, tick, timer, immediate, beforeExit 2, tick, exit]

  - name: exit-listener-queued-work
    rule: Promise jobs queued by an exit listener can still run after a natural end; ticks and immediates cannot.
    script: |
      process.on('exit', () => {
        console.log('exit');
        process.nextTick(() => console.log('tick'));
        Promise.resolve().then(() => console.log('promise'));
        setImmediate(() => console.log('immediate'));
      });
    expect:
      - profiles: node8..
        orders:
          - [exit, promise]

  - name: process-exit-drops-queued-work
    rule: process.exit() skips beforeExit and everything queued.
    script: |
      process.on('beforeExit', () => console.log('beforeExit'));
      process.on('exit', (code) => console.log('exit ' + code));
      process.nextTick(() => console.log('tick'));
      Promise.resolve().then(() => console.log('promise'));
      process.exit(3);
    expect:
      - profiles: node8..
        orders:
          - {lines: [exit 3], exit_code: 3}
