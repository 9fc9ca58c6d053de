version: 1
topic: streams
cases:
  - name: data-starts-in-a-tick
    rule: A data listener starts the flow in a tick, not during the call of on.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.push('a');
      process.nextTick(() => console.log('earlier tick'));
      source.on('data', () => console.log('data'));
      process.nextTick(() => console.log('later tick'));
      console.log('end');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end, earlier tick, data, later tick]
      - profiles: node20
        schedules: 2
        orders:
          - [end, earlier tick, data, later tick]

  - name: flowing-push-is-synchronous
    rule: Outside read, a push into a flowing and empty stream emits data at once.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.on('data', () => console.log('data'));
      setImmediate(() => {
        source.push('a');
        console.log('pushed');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, pushed]
      - profiles: node20
        schedules: 2
        orders:
          - [data, pushed]

  - name: end-then-close
    rule: A readable stream emits its data, end and close, all before the next immediate.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      setImmediate(() => console.log('immediate'));
      for (const name of ['data', 'end', 'close']) source.on(name, () => console.log(name));
      source.push('a');
      source.push(null);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, end, close, immediate]
      - profiles: node20
        schedules: 2
        orders:
          - [data, end, close, immediate]

  - name: end-needs-a-reader
    rule: A stream that holds data does not emit end until that data is read.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.push('a');
      source.push(null);
      source.on('end', () => console.log('end'));
      setImmediate(() => {
        console.log('resuming');
        source.resume();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [resuming, end]
      - profiles: node20
        schedules: 2
        orders:
          - [resuming, end]

  - name: readable-event-is-batched
    rule: Several pushes in one callback cause one readable event.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.on('readable', () => console.log('readable, holds ' + source.readableLength));
      setImmediate(() => {
        source.push('a');
        source.push('b');
        console.log('pushed');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [pushed, "readable, holds 2"]
      - profiles: node20
        schedules: 2
        orders:
          - [pushed, "readable, holds 2"]

  - name: readable-listener-stops-flow
    rule: With a readable listener, data is emitted only by calls of read.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      for (const name of ['data', 'readable']) source.on(name, () => console.log(name));
      source.push('a');
      setImmediate(() => {
        console.log('reading');
        source.read();
        console.log('read');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [readable, reading, data, read]
      - profiles: node20
        schedules: 2
        orders:
          - [readable, reading, data, read]

  - name: pause-holds-data
    rule: pause in a data listener holds the next chunk until resume, which acts in a tick.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ objectMode: true, read() {} });
      source.push('a');
      source.push('b');
      source.on('data', (chunk) => console.log(chunk));
      source.once('data', () => source.pause());
      setImmediate(() => {
        source.resume();
        console.log('resumed');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [a, resumed, b]
      - profiles: node20
        schedules: 2
        orders:
          - [a, resumed, b]

  - name: pause-event-at-once
    rule: The pause event is emitted inside pause, and the resume event in a tick after resume.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      for (const name of ['pause', 'resume']) source.on(name, () => console.log(name));
      source.resume();
      console.log('resume returned');
      setImmediate(() => {
        source.pause();
        console.log('pause returned');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [resume returned, resume, pause, pause returned]
      - profiles: node20
        schedules: 2
        orders:
          - [resume returned, resume, pause, pause returned]

  - name: read-ahead-stops-at-mark
    rule: A stream that nobody drains calls read until it holds highWaterMark objects.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      let count = 0;
      const source = new Readable({
        objectMode: true,
        highWaterMark: 3,
        read() {
          console.log('push gave ' + this.push(++count));
        },
      });
      source.read(0);
      setImmediate(() => console.log('holds ' + source.readableLength));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [push gave true, push gave true, push gave false, holds 3]
      - profiles: node20
        schedules: 2
        orders:
          - [push gave true, push gave true, push gave false, holds 3]

  - name: read-waits-for-push
    rule: read is not called again until the last call has pushed something.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read: () => console.log('read') });
      source.resume();
      setImmediate(() => {
        source.read();
        console.log('pushing');
        source.push('a');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [read, pushing, read]
      - profiles: node20
        schedules: 2
        orders:
          - [read, pushing, read]

  - name: unshift-delays-end
    rule: A chunk that is put back before end is emitted holds end back until it is read again.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.on('end', () => console.log('end'));
      source.push('a');
      source.push(null);
      source.unshift(source.read());
      setImmediate(() => console.log('read again ' + source.read()));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [read again a, end]
      - profiles: node20
        schedules: 2
        orders:
          - [read again a, end]

  - name: push-after-end
    rule: A push after the end of the data destroys the stream, with an error in a tick and no end.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.on('error', (error) => console.log(error.code));
      for (const name of ['end', 'close']) source.on(name, () => console.log(name));
      source.resume();
      source.push(null);
      source.push('late');
      console.log('pushed');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [pushed, ERR_STREAM_PUSH_AFTER_EOF, close]
      - profiles: node20
        schedules: 2
        orders:
          - [pushed, ERR_STREAM_PUSH_AFTER_EOF, close]

  - name: destroy-error-then-close
    rule: destroy calls its hook at once, and emits error and close together in one tick.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({
        destroy(error, done) {
          console.log('hook');
          done(error);
        },
      });
      source.on('error', () => {
        console.log('error');
        process.nextTick(() => console.log('tick from error'));
      });
      source.on('close', () => console.log('close'));
      source.destroy(new Error('x'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [hook, returned, error, close, tick from error]
      - profiles: node20
        schedules: 2
        orders:
          - [hook, returned, error, close, tick from error]

  - name: close-waits-for-destroy-hook
    rule: close waits for a slow destroy hook, and a second destroy does nothing.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({
        destroy(error, done) {
          setImmediate(() => {
            console.log('hook done');
            done();
          });
        },
      });
      for (const name of ['error', 'close']) source.on(name, () => console.log(name));
      source.destroy();
      source.destroy(new Error('second'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [hook done, close]
      - profiles: node20
        schedules: 2
        orders:
          - [hook done, close]

  - name: construct-holds-writes
    rule: construct runs in a tick, and writes wait until it has called back.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        construct(done) {
          console.log('construct');
          setImmediate(() => {
            console.log('ready');
            done();
          });
        },
        write: () => console.log('write'),
      });
      sink.write('a');
      console.log('end');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end, construct, ready, write]
      - profiles: node20
        schedules: 2
        orders:
          - [end, construct, ready, write]

  - name: construct-holds-destroy
    rule: The destroy hook waits for a construct that is still at work.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        construct: (done) => setImmediate(() => (console.log('ready'), done())),
        destroy: (error, done) => (console.log('destroy hook'), done()),
      });
      sink.on('close', () => console.log('close'));
      sink.destroy();
      console.log('destroyed ' + sink.destroyed);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [destroyed true, ready, destroy hook, close]
      - profiles: node20
        schedules: 2
        orders:
          - [destroyed true, ready, destroy hook, close]

  - name: write-callback-is-deferred
    rule: The write hook runs at once, but even if it finishes there, the caller's callback waits for a tick.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        write: (chunk, encoding, done) => (console.log('hook'), done()),
      });
      Promise.resolve().then(() => console.log('promise'));
      sink.write('a', () => console.log('callback'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [hook, returned, callback, promise]
      - profiles: node20
        schedules: 2
        orders:
          - [hook, returned, callback, promise]

  - name: one-write-at-a-time
    rule: A buffered write starts when the last one finishes, before that one's callback.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        write(chunk, encoding, done) {
          console.log('start ' + chunk);
          setImmediate(done);
        },
      });
      sink.write('a', () => console.log('callback a'));
      sink.write('b', () => console.log('callback b'));
      console.log('end');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [start a, end, start b, callback a, callback b]
      - profiles: node20
        schedules: 2
        orders:
          - [start a, end, start b, callback a, callback b]

  - name: drain-before-last-callback
    rule: After write has returned false, drain comes when the buffer is empty, before the last write's callback.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        highWaterMark: 2,
        write: (chunk, encoding, done) => setImmediate(done),
      });
      sink.on('drain', () => console.log('drain'));
      console.log('a gave ' + sink.write('a', () => console.log('callback a')));
      console.log('b gave ' + sink.write('b', () => console.log('callback b')));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [a gave true, b gave false, callback a, drain, callback b]
      - profiles: node20
        schedules: 2
        orders:
          - [a gave true, b gave false, callback a, drain, callback b]

  - name: no-drain-below-mark
    rule: A stream whose writes all returned true emits no drain.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        highWaterMark: 8,
        write: (chunk, encoding, done) => setImmediate(done),
      });
      sink.on('drain', () => console.log('drain'));
      console.log('gave ' + sink.write('a', () => console.log('callback')));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [gave true, callback]
      - profiles: node20
        schedules: 2
        orders:
          - [gave true, callback]

  - name: no-drain-after-end
    rule: A full stream that has been ended emits finish, and no drain.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        highWaterMark: 1,
        write: (chunk, encoding, done) => setImmediate(done),
      });
      for (const name of ['drain', 'finish']) sink.on(name, () => console.log(name));
      console.log('gave ' + sink.write('abc'));
      sink.end();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [gave false, finish]
      - profiles: node20
        schedules: 2
        orders:
          - [gave false, finish]

  - name: final-finish-close
    rule: final follows the last write, and the callback of end comes before finish and close.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        write: (chunk, encoding, done) => setImmediate(done),
        final: (done) => (console.log('final'), setImmediate(done)),
      });
      for (const name of ['finish', 'close']) sink.on(name, () => console.log(name));
      sink.write('a', () => console.log('write callback'));
      sink.end(() => console.log('end callback'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [write callback, final, end callback, finish, close]
      - profiles: node20
        schedules: 2
        orders:
          - [write callback, final, end callback, finish, close]

  - name: finish-is-never-synchronous
    rule: end on an idle stream sets writableEnded at once, and emits finish in a tick.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable();
      sink.end();
      console.log('ended ' + sink.writableEnded + ' finished ' + sink.writableFinished);
      sink.on('finish', () => console.log('finish'));
      Promise.resolve().then(() => console.log('promise'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [ended true finished false, finish, promise]
      - profiles: node20
        schedules: 2
        orders:
          - [ended true finished false, finish, promise]

  - name: cork-batches-writes
    rule: Corked writes reach writev together, inside the uncork that matches the first cork.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({ writev: (chunks) => console.log('writev of ' + chunks.length) });
      sink.cork();
      sink.cork();
      sink.write('a');
      sink.write('b');
      sink.uncork();
      console.log('one uncork');
      sink.uncork();
      console.log('two uncorks');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [one uncork, writev of 2, two uncorks]
      - profiles: node20
        schedules: 2
        orders:
          - [one uncork, writev of 2, two uncorks]

  - name: end-uncorks
    rule: end releases corked writes at once, however often the stream was corked.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        write: (chunk, encoding, done) => (console.log('write ' + chunk), done()),
      });
      sink.cork();
      sink.cork();
      sink.write('a');
      console.log('ending');
      sink.end();
      console.log('ended');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [ending, write a, ended]
      - profiles: node20
        schedules: 2
        orders:
          - [ending, write a, ended]

  - name: write-after-end
    rule: A write after end fails through its callback, then through error, and finish never comes.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({ write: (chunk, encoding, done) => setImmediate(done) });
      for (const name of ['error', 'finish', 'close']) sink.on(name, () => console.log(name));
      sink.end('a');
      sink.write('b', (error) => console.log(error.code));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, ERR_STREAM_WRITE_AFTER_END, error, close]
      - profiles: node20
        schedules: 2
        orders:
          - [returned, ERR_STREAM_WRITE_AFTER_END, error, close]

  - name: write-after-destroy
    rule: A write to a destroyed stream fails through its callback alone, with no error event.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable();
      for (const name of ['error', 'close']) sink.on(name, () => console.log(name));
      sink.destroy();
      sink.write('a', (error) => console.log(error.code));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, close, ERR_STREAM_DESTROYED]
      - profiles: node20
        schedules: 2
        orders:
          - [returned, close, ERR_STREAM_DESTROYED]

  - name: write-error-fails-the-buffer
    rule: A failed write gives its error to the callbacks of the buffered writes, before the error event.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({
        write: (chunk, encoding, done) => setImmediate(done, new Error('broken')),
      });
      for (const name of ['error', 'close']) sink.on(name, () => console.log(name));
      sink.write('a', (error) => console.log('a ' + error.message));
      sink.write('b', (error) => console.log('b ' + error.message));
      sink.end((error) => console.log('end ' + error.message));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [a broken, b broken, end broken, error, close]
      - profiles: node20
        schedules: 2
        orders:
          - [a broken, b broken, end broken, error, close]

  - name: destroy-does-not-wait-for-write
    rule: destroy closes a stream whose write is still at work, and the buffered write fails only after that one.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({ write: (chunk, encoding, done) => setImmediate(done) });
      sink.on('close', () => console.log('close'));
      sink.write('a', () => console.log('callback a'));
      sink.write('b', (error) => console.log('b ' + error.code));
      sink.destroy();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [close, callback a, b ERR_STREAM_DESTROYED]
      - profiles: node20
        schedules: 2
        orders:
          - [close, callback a, b ERR_STREAM_DESTROYED]

  - name: final-error
    rule: An error from final takes the place of finish.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({ final: (done) => setImmediate(done, new Error('broken')) });
      for (const name of ['finish', 'error', 'close']) sink.on(name, () => console.log(name));
      sink.end((error) => console.log('end callback ' + error.message));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end callback broken, error, close]
      - profiles: node20
        schedules: 2
        orders:
          - [end callback broken, error, close]

  - name: auto-destroy-off
    rule: With autoDestroy off, finish is not followed by close until destroy is called.
    unmodelled: true
    script: |
      const { Writable } = require('node:stream');
      const sink = new Writable({ autoDestroy: false });
      for (const name of ['finish', 'close']) sink.on(name, () => console.log(name));
      sink.end();
      setImmediate(() => {
        console.log('destroying');
        sink.destroy();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [finish, destroying, close]
      - profiles: node20
        schedules: 2
        orders:
          - [finish, destroying, close]

  - name: pipe-event-at-once
    rule: pipe emits its event on the destination at once, and moves data from the next tick.
    unmodelled: true
    script: |
      const { Readable, Writable } = require('node:stream');
      const source = new Readable({ read() {} });
      const sink = new Writable({
        write: (chunk, encoding, done) => (console.log('write'), done()),
      });
      sink.on('pipe', () => console.log('pipe'));
      source.push('a');
      source.pipe(sink);
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [pipe, returned, write]
      - profiles: node20
        schedules: 2
        orders:
          - [pipe, returned, write]

  - name: pipe-back-pressure
    rule: pipe pauses its source while the destination is full, and goes on at drain.
    unmodelled: true
    script: |
      const { Readable, Writable } = require('node:stream');
      const source = new Readable({ objectMode: true, read() {} });
      const sink = new Writable({
        objectMode: true,
        highWaterMark: 1,
        write: (chunk, encoding, done) => (console.log('write ' + chunk), setImmediate(done)),
      });
      source.once('pause', () => console.log('pause'));
      sink.once('drain', () => console.log('drain'));
      source.push('a');
      source.push('b');
      source.pipe(sink);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [write a, pause, drain, write b]
      - profiles: node20
        schedules: 2
        orders:
          - [write a, pause, drain, write b]

  - name: pipe-slowest-sets-pace
    rule: A source with two destinations goes at the pace of the slower.
    unmodelled: true
    script: |
      const { Readable, Writable } = require('node:stream');
      const sink = (label, finish) => new Writable({
        objectMode: true,
        highWaterMark: 1,
        write: (chunk, encoding, done) => (console.log(label + ' ' + chunk), finish(done)),
      });
      const source = new Readable({ objectMode: true, read() {} });
      source.pipe(sink('fast', (done) => process.nextTick(done)));
      source.pipe(sink('slow', (done) => setImmediate(() => (console.log('slow done'), done()))));
      source.push('a');
      source.push('b');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [fast a, slow a, slow done, fast b, slow b, slow done]
      - profiles: node20
        schedules: 2
        orders:
          - [fast a, slow a, slow done, fast b, slow b, slow done]

  - name: pipe-ends-destination
    rule: The source's end ends the destination, which is unpiped when it finishes.
    unmodelled: true
    script: |
      const { Readable, Writable } = require('node:stream');
      const source = new Readable({ read() {} });
      const sink = new Writable();
      source.on('end', () => console.log('source end'));
      for (const name of ['finish', 'unpipe', 'close']) {
        sink.on(name, () => console.log('sink ' + name));
      }
      source.pipe(sink);
      source.push(null);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [source end, sink finish, sink unpipe, sink close]
      - profiles: node20
        schedules: 2
        orders:
          - [source end, sink finish, sink unpipe, sink close]

  - name: pipe-keeps-error
    rule: pipe leaves the destination open when the source fails.
    unmodelled: true
    script: |
      const { Readable, Writable } = require('node:stream');
      const source = new Readable({ read() {} });
      const sink = new Writable();
      for (const name of ['error', 'close']) source.on(name, () => console.log('source ' + name));
      for (const name of ['error', 'finish', 'close']) {
        sink.on(name, () => console.log('sink ' + name));
      }
      source.pipe(sink);
      source.destroy(new Error('x'));
      setImmediate(() => console.log('sink writable ' + sink.writable));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [source error, source close, sink writable true]
      - profiles: node20
        schedules: 2
        orders:
          - [source error, source close, sink writable true]

  - name: pipe-unpipes-on-error
    rule: A destination that fails is unpiped before its own error listener runs, and the source stays open.
    unmodelled: true
    script: |
      const { Readable, Writable } = require('node:stream');
      const source = new Readable({ read() {} });
      const sink = new Writable({ write: (chunk, encoding, done) => done(new Error('x')) });
      for (const name of ['error', 'unpipe', 'close']) sink.on(name, () => console.log(name));
      source.pipe(sink);
      source.push('a');
      setImmediate(() => console.log('source destroyed ' + source.destroyed));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [unpipe, error, close, source destroyed false]
      - profiles: node20
        schedules: 2
        orders:
          - [unpipe, error, close, source destroyed false]

  - name: pipeline-calls-back-last
    rule: pipeline calls back after the source's end and the destination's finish.
    unmodelled: true
    script: |
      const { Readable, Writable, pipeline } = require('node:stream');
      const source = Readable.from(['a']);
      const sink = new Writable({ write: (chunk, encoding, done) => setImmediate(done) });
      source.on('end', () => console.log('end'));
      sink.on('finish', () => console.log('finish'));
      pipeline(source, sink, (error) => console.log('callback ' + (error ? 'failed' : 'ok')));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end, finish, callback ok]
      - profiles: node20
        schedules: 2
        orders:
          - [end, finish, callback ok]

  - name: pipeline-destroys-all
    rule: When a stage in the middle fails, pipeline destroys both ends before it calls back.
    unmodelled: true
    script: |
      const { PassThrough, Transform, pipeline } = require('node:stream');
      const source = new PassThrough();
      const sink = new PassThrough();
      const middle = new Transform({
        transform: (chunk, encoding, done) => done(new Error('broken')),
      });
      pipeline(source, middle, sink, (error) => {
        console.log(error.message + ' ' + source.destroyed + ' ' + sink.destroyed);
      });
      source.write('a');
      console.log('written');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [written, broken true true]
      - profiles: node20
        schedules: 2
        orders:
          - [written, broken true true]

  - name: finished-premature-close
    rule: finished reports a close that came before the end as an error.
    unmodelled: true
    script: |
      const { Readable, finished } = require('node:stream');
      const source = new Readable({ read() {} });
      source.on('close', () => console.log('close'));
      finished(source, (error) => console.log(error.code));
      source.destroy();
      console.log('destroyed');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [destroyed, close, ERR_STREAM_PREMATURE_CLOSE]
      - profiles: node20
        schedules: 2
        orders:
          - [destroyed, close, ERR_STREAM_PREMATURE_CLOSE]

  - name: finished-after-the-fact
    rule: finished on a stream that has already closed still calls back, and not at once.
    unmodelled: true
    script: |
      const { Writable, finished } = require('node:stream');
      const sink = new Writable();
      sink.end();
      setImmediate(() => {
        finished(sink, (error) => console.log('callback ' + (error ? 'failed' : 'ok')));
        console.log('returned');
        setImmediate(() => console.log('immediate'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, callback ok, immediate]
      - profiles: node20
        schedules: 2
        orders:
          - [returned, callback ok, immediate]

  - name: transform-flush-before-end
    rule: flush runs after the last chunk, and what it pushes comes before end.
    unmodelled: true
    script: |
      const { Transform } = require('node:stream');
      const stream = new Transform({
        transform: (chunk, encoding, done) => done(null, chunk),
        flush: (done) => (console.log('flush'), setImmediate(done, null, 'tail')),
      });
      stream.on('data', (chunk) => console.log('data ' + chunk));
      for (const name of ['end', 'close']) stream.on(name, () => console.log(name));
      stream.end('a');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data a, flush, data tail, end, close]
      - profiles: node20
        schedules: 2
        orders:
          - [data a, flush, data tail, end, close]

  - name: transform-waits-for-reader
    rule: A transform whose readable side is full takes no further chunk until it is read.
    unmodelled: true
    script: |
      const { Transform } = require('node:stream');
      const stream = new Transform({
        objectMode: true,
        highWaterMark: 1,
        transform: (chunk, encoding, done) => (
          console.log('transform ' + chunk),
          done(null, chunk)
        ),
      });
      stream.write('a');
      stream.write('b');
      setImmediate(() => {
        console.log('reading');
        stream.read();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [transform a, reading, transform b]
      - profiles: node20
        schedules: 2
        orders:
          - [transform a, reading, transform b]

  - name: duplex-closes-after-both-sides
    rule: A duplex closes only when it has both finished and ended.
    unmodelled: true
    script: |
      const { Duplex } = require('node:stream');
      const stream = new Duplex({ read() {} });
      for (const name of ['finish', 'end', 'close']) stream.on(name, () => console.log(name));
      stream.resume();
      stream.end();
      setImmediate(() => {
        console.log('ending the readable side');
        stream.push(null);
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [finish, ending the readable side, end, close]
      - profiles: node20
        schedules: 2
        orders:
          - [finish, ending the readable side, end, close]

  - name: duplex-not-half-open
    rule: Without allowHalfOpen, the end of the readable side ends the writable side in a later tick.
    unmodelled: true
    script: |
      const { Duplex } = require('node:stream');
      const stream = new Duplex({ allowHalfOpen: false, read() {} });
      stream.on('end', () => console.log('end, writableEnded ' + stream.writableEnded));
      for (const name of ['finish', 'close']) stream.on(name, () => console.log(name));
      stream.resume();
      stream.push(null);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["end, writableEnded false", finish, close]
      - profiles: node20
        schedules: 2
        orders:
          - ["end, writableEnded false", finish, close]

  - name: iterator-break-destroys
    rule: A break out of for await has destroyed the stream by the next statement.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      source.push('a');
      (async () => {
        for await (const chunk of source) {
          console.log('chunk ' + chunk);
          break;
        }
        console.log('destroyed ' + source.destroyed);
      })();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [chunk a, destroyed true]
      - profiles: node20
        schedules: 2
        orders:
          - [chunk a, destroyed true]

  - name: iterator-throws-stream-error
    rule: An error that destroys a stream is thrown in the for await that waits on it.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      for (const name of ['error', 'close']) source.on(name, () => console.log(name));
      (async () => {
        for await (const chunk of source) console.log('chunk ' + chunk);
      })().catch((error) => console.log('caught ' + error.message));
      source.push('a');
      setImmediate(() => source.destroy(new Error('broken')));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [chunk a, error, close, caught broken]
      - profiles: node20
        schedules: 2
        orders:
          - [chunk a, error, close, caught broken]

  - name: from-closes-generator
    rule: Destroying a Readable.from stream runs the generator's finally block before close.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      async function* make() {
        try {
          for (;;) yield 'a';
        } finally {
          await new Promise((resolve) => setImmediate(resolve));
          console.log('finally');
        }
      }
      const source = Readable.from(make());
      source.on('close', () => console.log('close'));
      source.once('data', () => source.destroy());
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [finally, close]
      - profiles: node20
        schedules: 2
        orders:
          - [finally, close]

  - name: signal-destroys
    rule: Aborting a stream's signal destroys it at once, and the AbortError follows in a tick.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const controller = new AbortController();
      const source = new Readable({ read() {}, signal: controller.signal });
      source.on('error', (error) => console.log(error.name));
      source.on('close', () => console.log('close'));
      controller.abort();
      console.log('destroyed ' + source.destroyed);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [destroyed true, AbortError, close]
      - profiles: node20
        schedules: 2
        orders:
          - [destroyed true, AbortError, close]

  - name: unheard-error-is-fatal
    rule: A stream's error that has no listener ends the process from a tick, with no close.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable();
      source.on('close', () => console.log('close'));
      process.on('exit', (code) => console.log('exit ' + code));
      source.destroy(new Error('x'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - {lines: [returned, exit 1], exit_code: 1}
      - profiles: node20
        schedules: 2
        orders:
          - {lines: [returned, exit 1], exit_code: 1}

  - name: file-read-life-cycle
    rule: A file's read stream emits open, ready, data, end and close.
    unmodelled: true
    script: |
      const fs = require('node:fs');
      const source = fs.createReadStream(__filename);
      for (const name of ['open', 'ready', 'data', 'end', 'close']) {
        source.on(name, () => console.log(name));
      }
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, open, ready, data, end, close]
      - profiles: node20
        schedules: 2
        orders:
          - [returned, open, ready, data, end, close]

  - name: file-open-error
    rule: A read stream of a missing file emits error and close, and neither open nor end.
    unmodelled: true
    script: |
      const fs = require('node:fs');
      const source = fs.createReadStream(__filename + '.missing');
      source.on('error', (error) => console.log(error.code));
      for (const name of ['open', 'end', 'close']) source.on(name, () => console.log(name));
      source.resume();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [ENOENT, close]
      - profiles: node20
        schedules: 2
        orders:
          - [ENOENT, close]

  - name: file-write-waits-for-open
    rule: A file's write stream holds its writes until it is open, and closes after finish.
    unmodelled: true
    script: |
      const fs = require('node:fs');
      const sink = fs.createWriteStream(__filename + '.out');
      for (const name of ['open', 'ready', 'finish', 'close']) {
        sink.on(name, () => console.log(name));
      }
      sink.write('a', () => console.log('written'));
      sink.end();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [open, ready, written, finish, close]
      - profiles: node20
        schedules: 2
        orders:
          - [open, ready, written, finish, close]
