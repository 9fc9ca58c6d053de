version: 1
topic: field
cases:
  - name: abort-signal-timeout-race
    rule: AbortSignal.timeout cancels a timers/promises sleep and is ordered against ordinary timers.
    script: |
      const { setTimeout: sleep } = require('timers/promises');
      const signal = AbortSignal.timeout(30);
      signal.addEventListener('abort', () => console.log(`abort ${signal.reason.name}`));
      setTimeout(() => console.log('early timer'), 10);
      setTimeout(() => console.log('late timer'), 60);
      sleep(120, 'slept', { signal }).then(console.log, (e) => console.log(`sleep ${e.name}`));
    expect:
      - profiles: node16..
        orders:
          - [early timer, abort TimeoutError, sleep AbortError, late timer]
          - [abort TimeoutError, sleep AbortError, early timer, late timer]

  - name: async-factory-misses-error
    rule: An emitter returned by an async factory fails on nextTick; the listener is in time only from a microtask.
    script: |
      const EventEmitter = require('events');
      process.on('uncaughtException', (e) => console.log(`uncaught ${e.message}`));
      async function connect(name) {
        const client = new EventEmitter();
        process.nextTick(() => client.emit('error', new Error(name)));
        return client;
      }
      async function use(name) {
        const client = await connect(name);
        client.on('error', (e) => console.log(`listener ${e.message}`));
      }
      Promise.resolve('from-promise').then(use);
      setTimeout(use, 5, 'from-timer');
    expect:
      - profiles: node8
        partial: true
        orders:
          - [listener from-promise, uncaught from-timer]
      - profiles: node10..
        orders:
          - [listener from-promise, uncaught from-timer]

  - name: before-exit-async-cleanup
    rule: An async beforeExit listener awaits and then schedules more work, which revives the loop once.
    script: |
      process.once('beforeExit', async () => {
        console.log('closing');
        await Promise.resolve();
        console.log('buffer drained');
        await new Promise((resolve) => setTimeout(resolve, 5));
        console.log('closed');
      });
      process.on('beforeExit', () => console.log('beforeExit'));
      process.on('exit', (code) => console.log(`exit ${code}`));
    expect:
      - profiles: node8
        partial: true
        orders:
          - [closing, beforeExit, buffer drained, closed, beforeExit, exit 0]
      - profiles: node10..
        orders:
          - [closing, beforeExit, buffer drained, closed, beforeExit, exit 0]

  - name: commit-task-versus-zero-timeout
    rule: From an immediate, awaiting a zero timeout does not ensure that another immediate has run.
    script: |
      const nextTurn = () => new Promise((resolve) => setImmediate(resolve));
      (async () => {
        await nextTurn();
        let state = 'pending';
        setImmediate(() => { state = 'committed'; });
        await new Promise((resolve) => setTimeout(resolve, 0));
        console.log(`test sees ${state}`);
      })();
    expect:
      - profiles: node8
        partial: true
        orders:
          - [test sees committed]
          - [test sees pending]
      - profiles: node10..
        orders:
          - [test sees committed]
          - [test sees pending]

  - name: concurrent-fs-completions
    rule: Three fs requests started together finish in thread-pool order, racing a zero timeout.
    script: |
      const fs = require('fs');
      const { promisify } = require('util');
      const order = [];
      fs.stat(__filename, () => order.push('stat'));
      promisify(fs.access)(__filename).then(() => order.push('access'));
      fs.promises.readFile(__filename).then(() => order.push('read'));
      setTimeout(() => order.push('timeout'), 0);
      process.on('exit', () => order.forEach((label) => console.log(label)));
    expect:
      - profiles: node10..
        partial: true
        orders:
          - [stat, access, timeout, read]
          - [stat, access, read, timeout]
          - [access, stat, read, timeout]

  - name: esm-dynamic-import-pair
    rule: Two dynamic imports of data URLs are both evaluated before either continues.
    entry: main.mjs
    script: |
      async function plugin(name) {
        await import('data:text/javascript;base64,' + btoa(`console.log('evaluate ${name}'); export {};`));
        console.log(`ready ${name}`);
      }
      setImmediate(() => console.log('immediate'));
      await Promise.all([plugin('one'), plugin('two')]);
      console.log('all ready');
    expect:
      - profiles: node16..
        partial: true
        orders:
          - [evaluate one, evaluate two, ready one, ready two, all ready, immediate]

  - name: esm-tick-versus-promise
    rule: In an ES module body promises beat nextTick; inside a later callback nextTick wins again.
    entry: main.mjs
    script: |
      import process from 'node:process';
      function probe(where) {
        process.nextTick(() => console.log(`${where} tick`));
        queueMicrotask(() => console.log(`${where} microtask`));
        Promise.resolve().then(() => console.log(`${where} promise`));
      }
      probe('module');
      setImmediate(probe, 'callback');
    expect:
      - profiles: node12..
        orders:
          - [module microtask, module promise, module tick, callback tick, callback microtask, callback promise]

  - name: esm-timeout-versus-immediate
    rule: At the top of an ES module, an overdue timeout beats an immediate only from Node 22.
    entry: main.mjs
    script: |
      setTimeout(() => console.log('timeout'), 0);
      setImmediate(() => console.log('immediate'));
      const until = Date.now() + 3;
      while (Date.now() < until);
    expect:
      - profiles: node12..node20
        orders:
          - [immediate, timeout]
      - profiles: node22..
        orders:
          - [timeout, immediate]

  - name: heartbeat-debounce-deadline
    rule: A heartbeat that keeps restarting a debounced timeout does not starve an unrelated deadline.
    script: |
      let debounce;
      let beats = 0;
      function beat() {
        console.log(`beat ${++beats}`);
        clearTimeout(debounce);
        debounce = setTimeout(() => console.log('silence'), 55);
        if (beats < 3) setTimeout(beat, 30);
      }
      beat();
      setTimeout(() => console.log('deadline'), 45);
    expect:
      - profiles: node8..
        orders:
          - [beat 1, beat 2, deadline, beat 3, silence]
          - [beat 1, beat 2, beat 3, deadline, silence]
          - [beat 1, silence, beat 2, deadline, beat 3, silence]
          - [beat 1, beat 2, deadline, silence, beat 3, silence]
          - [beat 1, silence, beat 2, beat 3, deadline, silence]
          - [beat 1, silence, beat 2, deadline, silence, beat 3, silence]

  - name: io-callback-immediate-before-timer
    rule: Inside a slow fs callback the immediate must still beat a timer that has come due.
    script: |
      const fs = require('fs');
      fs.readFile(__filename, () => {
        setTimeout(() => console.log('timeout'), 1);
        setImmediate(() => console.log('immediate'));
        process.nextTick(() => console.log('tick'));
        const until = Date.now() + 4;
        while (Date.now() < until);
      });
    expect:
      - profiles: node8..
        orders:
          - [tick, immediate, timeout]

  - name: longer-delay-armed-first
    rule: A delay that is 1 ms shorter can lose to one that was started just before it.
    script: |
      const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      wait(11).then(() => console.log('eleven'));
      wait(10).then(() => console.log('ten'));
    expect:
      - profiles: node8..
        orders:
          - [ten, eleven]
          - [eleven, ten]

  - name: overdue-watchdog-at-startup
    rule: Timers that all expire during a slow start-up run before the first immediate.
    script: |
      setTimeout(() => console.log('watchdog 12'), 12);
      setTimeout(() => console.log('watchdog 1'), 1);
      setImmediate(() => console.log('first turn'));
      const until = Date.now() + 25;
      while (Date.now() < until);
      Promise.resolve().then(() => console.log('startup done'));
    expect:
      - profiles: node8..
        orders:
          - [startup done, watchdog 1, watchdog 12, first turn]
          - [startup done, watchdog 12, watchdog 1, first turn]

  - name: oversized-and-odd-delays
    rule: Delays that are too large, negative or NaN all become 1 ms and keep their creation order.
    script: |
      process.removeAllListeners('warning');
      setTimeout(() => console.log('forty'), 40);
      setTimeout(() => console.log('one'), 1);
      setTimeout(() => console.log('thirty days'), 30 * 24 * 3600 * 1000);
      setTimeout(() => console.log('negative'), -5);
      setTimeout(() => console.log('nan'), NaN);
      setTimeout(() => console.log('zero'), 0);
    expect:
      - profiles: node8..
        orders:
          - [one, thirty days, negative, nan, zero, forty]
          - [forty, one, thirty days, negative, nan, zero]
          - [one, forty, thirty days, negative, nan, zero]
          - [one, thirty days, forty, negative, nan, zero]
          - [one, thirty days, negative, forty, nan, zero]
          - [one, thirty days, negative, nan, forty, zero]

  - name: parallel-sleeps-continuations
    rule: Three workers sleep the same time; each continuation runs right after its own timer only on Node 11+.
    script: |
      async function worker(id) {
        await new Promise((resolve) => setTimeout(() => { console.log(`wake ${id}`); resolve(); }, 10));
        console.log(`resume ${id}`);
      }
      ['a', 'b', 'c'].forEach(worker);
    expect:
      - profiles: node8
        partial: true
        orders:
          - [wake a, wake b, wake c, resume a, resume b, resume c]
          - [wake a, resume a, wake b, wake c, resume b, resume c]
          - [wake a, wake b, resume a, resume b, wake c, resume c]
          - [wake a, resume a, wake b, resume b, wake c, resume c]
      - profiles: node10
        orders:
          - [wake a, wake b, wake c, resume a, resume b, resume c]
          - [wake a, resume a, wake b, wake c, resume b, resume c]
          - [wake a, wake b, resume a, resume b, wake c, resume c]
          - [wake a, resume a, wake b, resume b, wake c, resume c]
      - profiles: node12..
        orders:
          - [wake a, resume a, wake b, resume b, wake c, resume c]

  - name: return-versus-return-await
    rule: Returning a promise from an async function costs more microtask turns than awaiting it.
    script: |
      const cached = Promise.resolve('row');
      const direct = async () => cached;
      const awaited = async () => await cached;
      direct().then(() => console.log('direct'));
      awaited().then(() => console.log('awaited'));
      let ruler = cached;
      for (const n of [1, 2, 3, 4]) ruler = ruler.then(() => console.log(`turn ${n}`));
    expect:
      - profiles: node8
        partial: true
        inexact: true
        orders:
          - [direct, turn 1, awaited, turn 2, turn 3, turn 4]
      - profiles: node10
        orders:
          - [turn 1, turn 2, direct, turn 3, awaited, turn 4]
      - profiles: node12..
        orders:
          - [turn 1, awaited, turn 2, direct, turn 3, turn 4]

  - name: slow-interval-callback
    rule: An interval whose callback outlasts its period still lets immediates run and can clear itself.
    script: |
      let round = 0;
      const timer = setInterval(() => {
        const n = ++round;
        console.log(`round ${n}`);
        setImmediate(() => console.log(`immediate ${n}`));
        const until = Date.now() + 9;
        while (Date.now() < until);
        if (n === 3) clearInterval(timer);
      }, 5);
    expect:
      - profiles: node8
        orders:
          - [round 1, immediate 1, round 2, immediate 2, round 3, immediate 3]
          - [round 1, round 2, immediate 1, immediate 2, round 3, immediate 3]
          - [round 1, immediate 1, round 2, round 3, immediate 2, immediate 3]
          - [round 1, round 2, round 3, immediate 1, immediate 2, immediate 3]
      - profiles: node10..
        orders:
          - [round 1, immediate 1, round 2, immediate 2, round 3, immediate 3]

  - name: staged-render-two-timeouts
    rule: An immediate can come between two back-to-back zero timeouts.
    script: |
      setTimeout(() => {
        console.log('stage static');
        setImmediate(() => console.log('side work'));
      });
      setTimeout(() => console.log('stage dynamic'));
    expect:
      - profiles: node8..
        orders:
          - [stage static, stage dynamic, side work]
          - [stage static, side work, stage dynamic]

  - name: startup-mixed-queues
    rule: Ticks and promise jobs of a start-up script have one order, and its timeouts and immediates several.
    script: |
      for (const job of ['cache', 'index']) {
        setImmediate(() => console.log(`immediate ${job}`));
        setTimeout(() => console.log(`timeout ${job}`), 0);
        Promise.resolve(job).then((j) => console.log(`promise ${j}`));
        process.nextTick((j) => console.log(`tick ${j}`), job);
      }
      console.log('booted');
    expect:
      - profiles: node8..
        orders:
          - [booted, tick cache, tick index, promise cache, promise index, immediate cache, immediate index, timeout cache, timeout index]
          - [booted, tick cache, tick index, promise cache, promise index, timeout cache, timeout index, immediate cache, immediate index]
          - [booted, tick cache, tick index, promise cache, promise index, timeout cache, immediate cache, immediate index, timeout index]

  - name: threshold-versus-stub-race
    rule: A 1 ms threshold can lose to a 5 ms stub that was started just before it.
    script: |
      const after = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
      async function fetchWithThreshold(api, ms) {
        const response = api();
        return Promise.race([response, after(ms, 'timed out')]);
      }
      fetchWithThreshold(() => after(5, 'answered'), 1).then(console.log);
    expect:
      - profiles: node8
        partial: true
        orders:
          - [timed out]
          - [answered]
      - profiles: node10..
        orders:
          - [timed out]
          - [answered]

  - name: ticks-between-immediates
    rule: From Node 11, ticks and promise jobs run between two immediates of one batch.
    script: |
      ['left', 'right'].forEach((side) => setImmediate(() => {
        console.log(`immediate ${side}`);
        process.nextTick(() => console.log(`tick ${side}`));
      }));
    expect:
      - profiles: node8..node10
        orders:
          - [immediate left, immediate right, tick left, tick right]
      - profiles: node12..
        orders:
          - [immediate left, tick left, immediate right, tick right]

  - name: timers-split-by-immediate
    rule: "From an immediate, two zero timeouts and a second immediate: the timeouts are not always adjacent."
    script: |
      setImmediate(() => {
        setTimeout(() => console.log('save'), 0);
        setTimeout(() => console.log('notify'), 0);
        setImmediate(() => console.log('next turn'));
      });
    expect:
      - profiles: node8..
        orders:
          - [next turn, save, notify]
          - [save, notify, next turn]
          - [save, next turn, notify]

  - name: unhandled-rejection-before-sibling
    rule: A rejection left by one immediate is reported before the next immediate runs; a late catch is reported too.
    script: |
      process.on('unhandledRejection', (e) => console.log(`unhandled ${e.message}`));
      process.on('rejectionHandled', () => console.log('handled late'));
      let upload;
      setImmediate(() => { upload = (async () => { throw new Error('upload'); })(); });
      setImmediate(() => console.log('sibling'));
      setTimeout(() => upload.catch(() => console.log('catch')), 30);
    expect:
      - profiles: node8
        partial: true
        orders:
          - [sibling, unhandled upload, handled late, catch]
          - {lines: [], exit_code: 1}
      - profiles: node10
        partial: true
        orders:
          - [sibling, unhandled upload, catch, handled late]
          - {lines: [], exit_code: 1}
      - profiles: node12..
        partial: true
        orders:
          - [unhandled upload, sibling, catch, handled late]
          - {lines: [], exit_code: 1}

  - name: unref-overdue-timer-at-exit
    rule: An unreferenced timer is overdue when the script ends; it should not fire.
    script: |
      setTimeout(() => console.log('telemetry'), 1).unref();
      process.on('exit', () => console.log('exit'));
      const until = Date.now() + 8;
      while (Date.now() < until);
      console.log('script done');
    expect:
      - profiles: node8..
        orders:
          - [script done, exit]

  - name: unref-timer-due-in-last-turn
    rule: An unreferenced timer comes due during the loop's last callback; libuv 1.45 moved timers after that point.
    script: |
      process.on('exit', () => console.log('exit'));
      setImmediate(() => {
        setTimeout(() => console.log('force quit'), 2).unref();
        const until = Date.now() + 8;
        while (Date.now() < until);
        console.log('last job');
      });
    expect:
      - profiles: node8..node18
        orders:
          - [last job, exit]
      - profiles: node20..
        orders:
          - [last job, force quit, exit]
