version: 1
topic: abort
cases:
  - name: listeners-run-inside-abort
    rule: abort sets the signal's state and calls its listeners before it returns, and only the first time.
    standard: DOM
    script: |
      const controller = new AbortController();
      controller.signal.addEventListener('abort', () =>
        console.log('listener ' + controller.signal.reason),
      );
      controller.abort('first');
      console.log('returned');
      controller.abort('second');
    expect:
      - profiles: node18..
        orders:
          - [listener first, returned]

  - name: late-listener-never-runs
    rule: A listener that is added to an aborted signal is never called.
    script: |
      const signal = AbortSignal.abort();
      signal.addEventListener('abort', () => console.log('never'));
      setImmediate(() => console.log('aborted ' + signal.aborted));
    expect:
      - profiles: node18..
        orders:
          - [aborted true]

  - name: onabort-keeps-its-place
    rule: onabort runs at the place where it was first set, even when it is replaced.
    script: |
      const controller = new AbortController();
      controller.signal.onabort = () => console.log('replaced');
      controller.signal.addEventListener('abort', () => console.log('listener'));
      controller.signal.onabort = () => console.log('onabort');
      controller.abort();
    expect:
      - profiles: node18..
        orders:
          - [onabort, listener]

  - name: listener-throw-is-deferred
    rule: A throw in an abort listener reaches neither the next listener nor the caller, and is reported in a tick.
    script: |
      process.on('uncaughtException', () => console.log('uncaughtException'));
      const controller = new AbortController();
      controller.signal.addEventListener('abort', () => {
        throw new Error('x');
      });
      controller.signal.addEventListener('abort', () => console.log('second'));
      controller.abort();
      console.log('returned');
    expect:
      - profiles: node18..
        orders:
          - [second, returned, uncaughtException]

  - name: nested-abort
    rule: An abort from inside a listener runs the other signal's listeners before the first signal's next one.
    standard: DOM
    script: |
      const outer = new AbortController();
      const inner = new AbortController();
      inner.signal.addEventListener('abort', () => console.log('inner'));
      outer.signal.addEventListener('abort', () => inner.abort());
      outer.signal.addEventListener('abort', () => console.log('outer'));
      outer.abort();
    expect:
      - profiles: node18..
        orders:
          - [inner, outer]

  - name: signal-removes-listener
    rule: A listener that was added with a signal is gone as soon as abort has returned.
    standard: DOM
    script: |
      const controller = new AbortController();
      const target = new EventTarget();
      target.addEventListener('ping', () => console.log('ping'), { signal: controller.signal });
      target.dispatchEvent(new Event('ping'));
      controller.abort();
      target.dispatchEvent(new Event('ping'));
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [ping, end]

  - name: any-follows-source
    rule: A signal from AbortSignal.any fires inside abort, after all the listeners of its source.
    standard: DOM
    script: |
      const controller = new AbortController();
      const combined = AbortSignal.any([controller.signal]);
      combined.addEventListener('abort', () => console.log('combined ' + combined.reason));
      controller.signal.addEventListener('abort', () => console.log('source'));
      controller.abort('why');
      console.log('returned');
    expect:
      - profiles: node20..
        orders:
          - [source, combined why, returned]

  - name: any-of-aborted
    rule: AbortSignal.any of an aborted signal is aborted from the start, and fires no event.
    standard: DOM
    script: |
      const controller = new AbortController();
      const combined = AbortSignal.any([controller.signal, AbortSignal.abort('early')]);
      combined.addEventListener('abort', () => console.log('never'));
      controller.abort('late');
      console.log(combined.reason);
    expect:
      - profiles: node20..
        orders:
          - [early]

  - name: zero-timeout-needs-a-task
    rule: AbortSignal.timeout(0) is not aborted until a timer's turn, and its reason is a TimeoutError.
    script: |
      const signal = AbortSignal.timeout(0);
      signal.addEventListener('abort', () => console.log(signal.reason.name));
      setTimeout(() => console.log('later timer'), 0);
      Promise.resolve().then(() => console.log('aborted ' + signal.aborted));
    expect:
      - profiles: node18..
        orders:
          - [aborted false, TimeoutError, later timer]

  - name: once-rejects
    rule: Aborting events.once removes its listener at once, and rejects it in a promise job.
    script: |
      const { EventEmitter, once } = require('node:events');
      const controller = new AbortController();
      const emitter = new EventEmitter();
      once(emitter, 'ping', { signal: controller.signal }).catch((error) =>
        console.log(error.name),
      );
      controller.abort();
      console.log('listeners ' + emitter.listenerCount('ping'));
    expect:
      - profiles: node18..
        orders:
          - [listeners 0, AbortError]

  - name: event-beats-abort
    rule: An event that comes before the abort wins events.once, though its promise job has not run yet.
    script: |
      const { EventEmitter, once } = require('node:events');
      const controller = new AbortController();
      const emitter = new EventEmitter();
      once(emitter, 'ping', { signal: controller.signal }).then(
        () => console.log('event'),
        () => console.log('aborted'),
      );
      emitter.emit('ping');
      controller.abort();
    expect:
      - profiles: node18..
        orders:
          - [event]

  - name: on-gives-buffer-first
    rule: An aborted events.on iterator hands over the events that it holds before it throws.
    script: |
      const { EventEmitter, on } = require('node:events');
      const controller = new AbortController();
      const emitter = new EventEmitter();
      const events = on(emitter, 'ping', { signal: controller.signal });
      emitter.emit('ping', 'a');
      emitter.emit('ping', 'b');
      controller.abort();
      (async () => {
        for await (const [value] of events) console.log(value);
      })().catch((error) => console.log(error.name));
    expect:
      - profiles: node18..
        orders:
          - [a, b, AbortError]

  - name: aborted-sleep-frees-loop
    rule: Aborting a long sleep clears its timer, so the process ends at once.
    script: |
      const { setTimeout } = require('node:timers/promises');
      const controller = new AbortController();
      process.on('beforeExit', () => console.log('beforeExit'));
      setTimeout(60000, null, { signal: controller.signal }).catch((error) =>
        console.log(error.cause),
      );
      process.nextTick(() => controller.abort('why'));
    expect:
      - profiles: node18..
        orders:
          - [why, beforeExit]

  - name: read-file-aborted
    rule: A file read that is aborted right after its call reports an AbortError from the loop.
    script: |
      const fs = require('node:fs');
      const controller = new AbortController();
      fs.readFile(__filename, { signal: controller.signal }, (error) => console.log(error.name));
      controller.abort();
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [tick, AbortError]
      - profiles: node20
        partial: true
        schedules: 2
        orders:
          - [tick, AbortError]

  - name: pipeline-aborted
    rule: Aborting a pipeline destroys its streams before its promise is rejected.
    unmodelled: true
    script: |
      const { PassThrough } = require('node:stream');
      const { pipeline } = require('node:stream/promises');
      const controller = new AbortController();
      const source = new PassThrough();
      const sink = new PassThrough();
      pipeline(source, sink, { signal: controller.signal }).catch((error) => {
        console.log(error.name + ' ' + source.destroyed + ' ' + sink.destroyed);
      });
      setImmediate(() => controller.abort());
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [AbortError true true]
      - profiles: node20
        schedules: 2
        orders:
          - [AbortError true true]
