version: 1
topic: io
cases:
  - name: timer-held-up-by-read
    rule: A 95 ms read whose callback is busy for 10 ms makes a 100 ms timer fire at 105 ms.
    program:
      main:
        - set_timeout: {log: timer, delay_ms: 100}
        - start_io: {callback: read, latency_ms: 95}
      callbacks:
        - label: read
          operations:
            - log: read
            - busy_ms: 10
    times_ms: {read: 95, timer: 105}
    expect:
      - profiles: node8..
        orders:
          - [read, timer]
          - [timer, read]

  - name: slow-read-does-not-block-timers
    rule: The nearest timer ends the wait for a slow read.
    program:
      main:
        - set_timeout: {log: timer, delay_ms: 10}
        - start_io: {log: read, latency_ms: 50}
    times_ms: {read: 50, timer: 10}
    expect:
      - profiles: node8..
        orders:
          - [timer, read]
          - [read, timer]

  - name: latency-is-a-lower-bound
    rule: The slower of two reads can still finish first, if the faster one stalls.
    program:
      main:
        - start_io: {log: slow, latency_ms: 20}
        - start_io: {log: fast, latency_ms: 5}
    times_ms: {fast: 5, slow: 20}
    expect:
      - profiles: node8..
        orders:
          - [fast, slow]
          - [slow, fast]

  - name: job-vs-immediate
    rule: A pool job may make the first poll or miss it.
    program:
      main:
        - start_io: {log: job}
        - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [job, immediate]
          - [immediate, job]

  - name: job-vs-timeout
    rule: A pool job and a zero timeout finish in either order.
    program:
      main:
        - start_io: {log: job}
        - set_timeout: {log: timeout}
    expect:
      - profiles: node8..
        orders:
          - [job, timeout]
          - [timeout, job]

  - name: overdue-timer-before-job
    rule: A timer that is due at the start runs before any pool result.
    program:
      main:
        - start_io: {log: job}
        - set_timeout: {log: timeout, delay_ms: 1}
        - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [timeout, job]

  - name: two-jobs-either-order
    rule: Two pool jobs finish in either order.
    program:
      main:
        - start_io: {log: a}
        - start_io: {log: b}
    expect:
      - profiles: node8..
        orders:
          - [a, b]
          - [b, a]

  - name: three-jobs-any-order
    rule: Three pool jobs finish in any order.
    program:
      main:
        - start_io: {log: a}
        - start_io: {log: b}
        - start_io: {log: c}
    expect:
      - profiles: node8..
        orders:
          - [a, b, c]
          - [b, a, c]
          - [c, a, b]
          - [a, c, b]
          - [b, c, a]
          - [c, b, a]

  - name: drain-after-each-job
    rule: Ticks drain after each pool result, also within one poll.
    program:
      main:
        - start_io: {callback: a}
        - start_io: {callback: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - next_tick: {log: a tick}
        - label: b
          operations:
            - log: b
            - next_tick: {log: b tick}
    expect:
      - profiles: node8..
        orders:
          - [a, a tick, b, b tick]
          - [b, b tick, a, a tick]

  - name: nested-job-waits-a-turn
    rule: A job started in poll is never reported by that poll.
    program:
      main:
        - start_io: {callback: outer}
      callbacks:
        - label: outer
          operations:
            - log: outer
            - start_io: {log: inner}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [outer, immediate, inner]

  - name: two-jobs-in-a-row-lose-to-immediate
    rule: A request of two jobs takes at least two turns.
    program:
      main:
        - start_io: {log: request, jobs: 2}
        - set_immediate: {callback: first}
      callbacks:
        - label: first
          operations:
            - log: first
            - set_immediate: {log: second}
    expect:
      - profiles: node8..
        orders:
          - [first, request, second]
          - [first, second, request]

  - name: read-file-vs-immediate
    rule: readFile takes four jobs and loses to an immediate, until Node 26 makes it one.
    program:
      main:
        - start_io: {log: read, kind: read_file}
        - set_immediate: {log: immediate}
    expect:
      - profiles: node8..node24
        orders:
          - [immediate, read]
      - profiles: node26..
        orders:
          - [read, immediate]
          - [immediate, read]

  - name: read-file-vs-stat
    rule: A readFile and a later single job finish in either order.
    program:
      main:
        - start_io: {log: read, kind: read_file}
        - start_io: {log: stat}
    expect:
      - profiles: node8..
        orders:
          - [stat, read]
          - [read, stat]

  - name: job-from-timer-vs-immediate
    rule: A job started by a timer may be reported in the same turn.
    program:
      main:
        - set_timeout: {callback: timer, delay_ms: 1}
      callbacks:
        - label: timer
          operations:
            - log: timer
            - start_io: {log: job}
            - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [timer, job, immediate]
          - [timer, immediate, job]

  - name: job-from-immediate-after-batch
    rule: A job started by an immediate waits for the rest of the batch.
    program:
      main:
        - set_immediate: {callback: a}
        - set_immediate: {log: b}
      callbacks:
        - label: a
          operations:
            - log: a
            - start_io: {log: job}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [a, b, job]

  - name: job-holds-the-loop
    rule: A job in flight delays beforeExit.
    program:
      main:
        - on_before_exit: {log: beforeExit}
        - start_io: {log: job}
    expect:
      - profiles: node8..
        orders:
          - [job, beforeExit]

  - name: socket-event-runs-in-poll
    rule: After a socket event, an immediate beats an overdue timer.
    program:
      main:
        - start_io: {callback: socket, kind: socket}
      callbacks:
        - label: socket
          operations:
            - log: socket
            - set_timeout: {log: timeout}
            - set_immediate: {log: immediate}
            - busy_ms: 2
    expect:
      - profiles: node8..
        orders:
          - [socket, immediate, timeout]

  - name: socket-vs-immediate
    rule: A socket event may make the first poll or miss it.
    program:
      main:
        - start_io: {log: socket, kind: socket}
        - set_immediate: {log: immediate}
    expect:
      - profiles: node8..
        orders:
          - [socket, immediate]
          - [immediate, socket]

  - name: fs-promises-readfile-turn-count
    rule: fs.promises.readFile takes at least four turns (five up to Node 12), and one from Node 26.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const { promises } = require('fs');
      let turn = 1;
      let finished = false;
      function done() {
        finished = true;
        console.log('turn ' + turn);
      }
      setImmediate(function next() {
        if (finished) return;
        turn++;
        spin(10);
        setImmediate(next);
      });
      promises.readFile(__filename).then(done);
      spin(10);
    expect:
      - profiles: node10..node12
        partial: true
        orders:
          - [turn 5]
      - profiles: node14..node24
        partial: true
        orders:
          - [turn 4]
      - profiles: node26..
        partial: true
        orders:
          - [turn 1]

  - name: fs-readfile-turn-count
    rule: fs.readFile takes at least four turns, and one from Node 26.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let turn = 1;
      let finished = false;
      function done() {
        finished = true;
        console.log('turn ' + turn);
      }
      setImmediate(function next() {
        if (finished) return;
        turn++;
        spin(10);
        setImmediate(next);
      });
      require('fs').readFile(__filename, done);
      spin(10);
    expect:
      - profiles: node8..node24
        partial: true
        orders:
          - [turn 4]
      - profiles: node26..
        partial: true
        orders:
          - [turn 1]

  - name: fs-readfile-vs-immediate-race
    rule: Four chained pool jobs always lose to an immediate; the single job of Node 26 may win.
    script: |
      require('fs').readFile(__filename, () => console.log('readFile'));
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8..node24
        orders:
          - [immediate, readFile]
      - profiles: node26..
        orders:
          - [readFile, immediate]
          - [immediate, readFile]

  - name: fs-stat-takes-one-turn
    rule: A pool job that is done before the first poll is reported in the first turn.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let turn = 1;
      let finished = false;
      function done() {
        finished = true;
        console.log('turn ' + turn);
      }
      setImmediate(function next() {
        if (finished) return;
        turn++;
        spin(10);
        setImmediate(next);
      });
      require('fs').stat(__filename, done);
      spin(10);
    expect:
      - profiles: node8..
        partial: true
        orders:
          - [turn 1]
          - [turn 2]
          - [turn 3]
          - [turn 4]

  - name: fs-stat-vs-immediate-race
    rule: One pool job may or may not be finished by the first poll.
    script: |
      require('fs').stat(__filename, () => console.log('stat'));
      setImmediate(() => console.log('immediate'));
    expect:
      - profiles: node8..
        orders:
          - [stat, immediate]
          - [immediate, stat]

  - name: fs-two-stats-race
    rule: Pool jobs run on several threads and may finish out of order.
    script: |
      const fs = require('fs');
      fs.stat(__filename, () => console.log('a'));
      fs.stat(__filename, () => console.log('b'));
    expect:
      - profiles: node8..
        orders:
          - [a, b]
          - [b, a]

  - name: pool-results-come-in-one-batch
    rule: Finished jobs share one poll, with ticks between them; a job started there waits for the next poll.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const fs = require('fs');
      let count = 0;
      function finished() {
        console.log('stat ' + ++count);
        process.nextTick(() => console.log('tick'));
        if (count > 1) return;
        setImmediate(() => console.log('immediate'));
        fs.stat(__filename, () => console.log('nested stat'));
        spin(15);
      }
      fs.stat(__filename, finished);
      fs.stat(__filename, finished);
      spin(15);
    expect:
      - profiles: node8..
        orders:
          - [stat 1, tick, stat 2, tick, immediate, nested stat]
          - [stat 1, tick, immediate, stat 2, tick, nested stat]
          - [stat 1, tick, immediate, nested stat, stat 2, tick]

  - name: timer-held-up-by-io-callback
    rule: A 20 ms timer cannot interrupt an I/O callback that is still busy at its deadline.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      require('fs').stat(__filename, () => {
        const start = Date.now();
        setTimeout(() => console.log(Date.now() - start >= 30 ? 'timer late' : 'timer on time'), 20);
        spin(30);
        console.log('io done');
      });
    expect:
      - profiles: node8..
        partial: true
        orders:
          - [io done, timer late]
