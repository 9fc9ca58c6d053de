version: 1
topic: errors
cases:
  - name: fatal-in-main
    rule: An unhandled throw in the main script drops all queued work.
    program:
      main:
        - set_timeout: {log: timer}
        - set_immediate: {log: immediate}
        - next_tick: {log: tick}
        - log: main
        - throw: failure
    expect:
      - profiles: node8..
        orders:
          - {lines: [main], exit_code: 1}

  - name: fatal-in-tick
    rule: An unhandled throw in a tick drops the other ticks and the microtasks.
    program:
      main:
        - on_exit: {log: exit}
        - next_tick: {callback: a}
        - next_tick: {log: b}
        - queue_microtask: {log: microtask}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - {lines: [a, exit], exit_code: 1}

  - name: fatal-in-immediate
    rule: An unhandled throw in an immediate drops the rest of its batch.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - {lines: [a], exit_code: 1}

  - name: fatal-in-io
    rule: An unhandled throw in an I/O callback skips beforeExit.
    program:
      main:
        - on_before_exit: {log: beforeExit}
        - on_exit: {log: exit}
        - start_io: {callback: io}
      callbacks:
        - label: io
          operations:
            - log: io
            - set_immediate: {log: immediate}
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - {lines: [io, exit], exit_code: 1}

  - name: fatal-in-microtask
    rule: An unhandled throw in queueMicrotask is fatal.
    program:
      main:
        - queue_microtask: {callback: a}
        - queue_microtask: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
    expect:
      - profiles: node12..
        orders:
          - {lines: [a], exit_code: 1}

  - name: fatal-vs-immediate
    rule: Whether an immediate runs before a fatal timer is a race.
    program:
      main:
        - set_timeout: {callback: timer}
        - set_immediate: {log: immediate}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - {lines: [immediate, timer], exit_code: 1}
          - {lines: [timer], exit_code: 1}

  - name: handled-timer-list-goes-on
    rule: After a handled throw, the other timers of the list still fire.
    program:
      main:
        - on_uncaught_exception: {log: caught}
        - set_timeout: {callback: a, delay_ms: 1}
        - set_timeout: {log: b, delay_ms: 1}
        - set_timeout: {log: c, delay_ms: 1}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - [a, caught, b, c]

  - name: handled-batch-goes-on
    rule: After a handled throw, the other immediates of the batch still run.
    program:
      main:
        - on_uncaught_exception: {log: caught}
        - set_immediate: {callback: a}
        - set_immediate: {log: b}
        - set_immediate: {log: c}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - [a, caught, b, c]

  - name: handled-twice-in-a-batch
    rule: Each of two throwing immediates reaches the listener before the next runs.
    program:
      main:
        - on_uncaught_exception: {log: caught}
        - set_immediate: {callback: a}
        - set_immediate: {callback: b}
        - set_immediate: {log: c}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
        - label: b
          operations:
            - log: b
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - [a, caught, b, caught, c]

  - name: handled-tick-defers-the-drain
    rule: A handled throw in a tick leaves the other ticks for the next drain.
    program:
      main:
        - on_uncaught_exception: {log: caught}
        - next_tick: {callback: a}
        - next_tick: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - [a, caught, b]

  - name: handled-in-close
    rule: A handled throw in a close callback leaves its ticks until after the next one.
    program:
      main:
        - on_uncaught_exception: {log: caught}
        - close_handle: {log: a}
        - close_handle: {callback: b}
      callbacks:
        - label: b
          operations:
            - log: b
            - next_tick: {log: b tick}
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - [b, caught, a, b tick]

  - name: listener-schedules-work
    rule: Work that the listener queues keeps the process alive.
    program:
      main:
        - on_uncaught_exception: {callback: caught}
        - log: main
        - throw: failure
      callbacks:
        - label: caught
          operations:
            - log: caught
            - set_timeout: {log: timer, delay_ms: 1}
            - next_tick: {log: tick}
    expect:
      - profiles: node8..node10
        orders:
          - [main, caught, tick, timer]
          - [main, caught, timer, tick]
      - profiles: node12..
        orders:
          - [main, caught, tick, timer]

  - name: listener-throws
    rule: A throw in the uncaughtException listener ends the process with code 7.
    program:
      main:
        - on_exit: {log: exit}
        - on_uncaught_exception: {callback: caught}
        - set_immediate: {callback: immediate}
      callbacks:
        - label: caught
          operations:
            - log: caught
            - throw: again
        - label: immediate
          operations:
            - log: immediate
            - throw: failure
    expect:
      - profiles: node8..
        orders:
          - {lines: [immediate, caught], exit_code: 7}

  - name: throw-in-immediate
    rule: After a handled throw the rest of the batch runs before the ticks of the thrower.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      process.on('uncaughtException', () => console.log('caught'));
      setImmediate(() => {
        console.log('a');
        process.nextTick(() => console.log('a tick'));
        setTimeout(() => console.log('timer'), 1);
        spin(5);
        throw new Error('x');
      });
      setImmediate(() => console.log('b'));
    expect:
      - profiles: node8
        orders:
          - [a, caught, timer, a tick, b]
      - profiles: node10..
        orders:
          - [a, caught, b, a tick, timer]

  - name: throw-in-interval
    rule: From Node 11, an interval survives a handled throw in its callback.
    script: |
      process.on('uncaughtException', () => console.log('caught'));
      let runs = 0;
      const interval = setInterval(() => {
        console.log('run ' + ++runs);
        if (runs === 1) throw new Error('x');
        clearInterval(interval);
      }, 2);
    expect:
      - profiles: node8..node10
        orders:
          - [run 1, caught]
      - profiles: node12..
        orders:
          - [run 1, caught, run 2]

  - name: throw-in-io-callback
    rule: After a handled throw in an I/O callback, its ticks run before its immediate from Node 12 to 24.
    script: |
      process.on('uncaughtException', () => console.log('caught'));
      require('fs').stat(__filename, () => {
        setImmediate(() => console.log('immediate'));
        process.nextTick(() => console.log('tick'));
        throw new Error('x');
      });
    expect:
      - profiles: node8..node10
        orders:
          - [caught, immediate, tick]
      - profiles: node12..node24
        orders:
          - [caught, tick, immediate]
      - profiles: node26..
        orders:
          - [caught, immediate, tick]
          - [caught, tick, immediate]

  - name: throw-in-main-script
    rule: From Node 12, the ticks of a main script that threw still run before an overdue timer.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      process.on('uncaughtException', () => console.log('caught'));
      setTimeout(() => console.log('timer'), 1);
      setImmediate(() => console.log('immediate'));
      process.nextTick(() => console.log('tick'));
      spin(5);
      throw new Error('x');
    expect:
      - profiles: node8..node10
        orders:
          - [caught, timer, tick, immediate]
      - profiles: node12..
        orders:
          - [caught, tick, timer, immediate]

  - name: throw-in-microtask
    rule: A handled throw in queueMicrotask does not abandon the microtask drain.
    script: |
      process.on('uncaughtException', () => console.log('caught'));
      queueMicrotask(() => {
        process.nextTick(() => console.log('tick'));
        throw new Error('x');
      });
      queueMicrotask(() => console.log('microtask 2'));
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node12..
        orders:
          - [caught, microtask 2, tick, immediate]

  - name: throw-in-tick
    rule: A handled throw in a tick leaves the rest of the drain until after the next callback.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      process.on('uncaughtException', () => console.log('caught'));
      setTimeout(() => console.log('timer'), 1);
      setImmediate(() => console.log('immediate'));
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => {
        throw new Error('x');
      });
      process.nextTick(() => console.log('tick 2'));
      spin(5);
    expect:
      - profiles: node8..
        orders:
          - [caught, timer, tick 2, promise, immediate]

  - name: throw-in-timer-other-list
    rule: After a handled throw, the thrower's ticks run before a due timer of another list.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      process.on('uncaughtException', () => console.log('caught'));
      setTimeout(() => {
        console.log('a');
        process.nextTick(() => console.log('a tick'));
        throw new Error('x');
      }, 1);
      setTimeout(() => console.log('b'), 2);
      setImmediate(() => console.log('immediate'));
      spin(5);
    expect:
      - profiles: node8..
        orders:
          - [a, caught, a tick, b, immediate]

  - name: throw-in-timer-same-list
    rule: After a handled throw, the next timer of the same list runs before the thrower's ticks.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      process.on('uncaughtException', () => console.log('caught'));
      setTimeout(() => {
        console.log('a');
        process.nextTick(() => console.log('a tick'));
        throw new Error('x');
      }, 1);
      setTimeout(() => console.log('b'), 1);
      setImmediate(() => console.log('immediate'));
      spin(5);
    expect:
      - profiles: node8
        orders:
          - [a, caught, immediate, a tick, b]
      - profiles: node10..
        orders:
          - [a, caught, b, a tick, immediate]

  - name: throw-without-listener
    rule: An unhandled throw emits exit with code 1 and drops all queued work.
    script: |
      process.on('beforeExit', () => console.log('beforeExit'));
      process.on('exit', (code) => console.log('exit ' + code));
      setTimeout(() => {
        process.nextTick(() => console.log('tick'));
        Promise.resolve().then(() => console.log('promise'));
        throw new Error('x');
      }, 1);
      setTimeout(() => console.log('next timer'), 1);
    expect:
      - profiles: node8..
        orders:
          - {lines: [exit 1], exit_code: 1}
