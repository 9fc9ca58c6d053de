version: 1
topic: web-streams
cases:
  - name: start-now-pull-later
    rule: start runs inside the constructor, and the first pull in a later promise job.
    standard: Streams
    unmodelled: true
    script: |
      new ReadableStream({ start: () => console.log('start'), pull: () => console.log('pull') });
      console.log('constructed');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [start, constructed, pull]
      - profiles: node20
        schedules: 2
        orders:
          - [start, constructed, pull]

  - name: pull-waits-for-start
    rule: pull waits for the promise of start, even when a read is waiting.
    unmodelled: true
    script: |
      const stream = new ReadableStream({
        async start() {
          await new Promise((resolve) => setImmediate(resolve));
          console.log('started');
        },
        pull: (controller) => (console.log('pull'), controller.close()),
      });
      stream.getReader().read().then(() => console.log('read'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [started, pull, read]
      - profiles: node20
        schedules: 2
        orders:
          - [started, pull, read]

  - name: pull-fills-to-mark
    rule: With no reader, pull is called until the queue holds highWaterMark chunks.
    standard: Streams
    unmodelled: true
    script: |
      new ReadableStream({
        pull(controller) {
          console.log('desired ' + controller.desiredSize);
          controller.enqueue('a');
        },
      }, { highWaterMark: 3 });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [desired 3, desired 2, desired 1]
      - profiles: node20
        schedules: 2
        orders:
          - [desired 3, desired 2, desired 1]

  - name: zero-mark-pulls-on-read
    rule: With a highWaterMark of 0, pull runs only inside a read.
    unmodelled: true
    script: |
      const reader = new ReadableStream(
        { pull: () => console.log('pull') },
        { highWaterMark: 0 },
      ).getReader();
      setImmediate(() => {
        console.log('reading');
        reader.read();
        console.log('returned');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [reading, pull, returned]
      - profiles: node20
        schedules: 2
        orders:
          - [reading, pull, returned]

  - name: pulls-do-not-overlap
    rule: pull is not called again until its last promise has settled.
    unmodelled: true
    script: |
      let count = 0;
      const reader = new ReadableStream({
        async pull(controller) {
          console.log('pull ' + ++count);
          controller.enqueue(count);
          await new Promise((resolve) => setImmediate(resolve));
          console.log('pulled');
        },
      }, { highWaterMark: 0 }).getReader();
      reader.read();
      reader.read();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [pull 1, pulled, pull 2, pulled]
      - profiles: node20
        schedules: 2
        orders:
          - [pull 1, pulled, pull 2, pulled]

  - name: reads-are-answered-in-order
    rule: Waiting reads get their chunks in order, in promise jobs after enqueue has returned.
    standard: Streams
    unmodelled: true
    script: |
      let source;
      const reader = new ReadableStream({
        start: (controller) => (source = controller),
      }).getReader();
      for (const call of [1, 2]) reader.read().then(({ value }) => console.log(call + ' ' + value));
      source.enqueue('a');
      source.enqueue('b');
      console.log('enqueued');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [enqueued, "1 a", "2 b"]
      - profiles: node20
        schedules: 2
        orders:
          - [enqueued, "1 a", "2 b"]

  - name: close-waits-for-queue
    rule: A closed source's reader is closed only when the last chunk has been read.
    unmodelled: true
    script: |
      const reader = new ReadableStream({
        start(controller) {
          controller.enqueue('a');
          controller.close();
        },
      }).getReader();
      reader.closed.then(() => console.log('closed'));
      setImmediate(() => {
        console.log('reading');
        reader.read();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [reading, closed]
      - profiles: node20
        schedules: 2
        orders:
          - [reading, closed]

  - name: error-drops-queue
    rule: An error of the source throws away the chunks that were not read.
    standard: Streams
    unmodelled: true
    script: |
      const reader = new ReadableStream({
        start(controller) {
          controller.enqueue('a');
          controller.error('broken');
        },
      }).getReader();
      reader.read().then(
        ({ value }) => console.log(value),
        (reason) => console.log('rejected ' + reason),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [rejected broken]
      - profiles: node20
        schedules: 2
        orders:
          - [rejected broken]

  - name: cancel-ends-reads-first
    rule: cancel calls the source at once and ends waiting reads, and its own promise waits for the source.
    unmodelled: true
    script: |
      const reader = new ReadableStream({
        async cancel(reason) {
          console.log('cancel ' + reason);
          await new Promise((resolve) => setImmediate(resolve));
          console.log('source done');
        },
      }).getReader();
      reader.read().then(({ done }) => console.log('done ' + done));
      reader.cancel('why').then(() => console.log('cancelled'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [cancel why, returned, done true, source done, cancelled]
      - profiles: node20
        schedules: 2
        orders:
          - [cancel why, returned, done true, source done, cancelled]

  - name: release-rejects-reads
    rule: releaseLock rejects a waiting read, and the next reader gets the chunk.
    standard: Streams
    unmodelled: true
    script: |
      let source;
      const stream = new ReadableStream({ start: (controller) => (source = controller) });
      const first = stream.getReader();
      first.read().catch((error) => {
        console.log('first ' + error.name);
        source.enqueue('a');
      });
      first.releaseLock();
      stream.getReader().read().then(({ value }) => console.log('second ' + value));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [first TypeError, second a]
      - profiles: node20
        schedules: 2
        orders:
          - [first TypeError, second a]

  - name: iterator-break-cancels
    rule: A break out of for await waits for the source's cancel, and unlocks the stream.
    unmodelled: true
    script: |
      const stream = new ReadableStream({
        start: (controller) => controller.enqueue('a'),
        async cancel() {
          await new Promise((resolve) => setImmediate(resolve));
          console.log('cancelled');
        },
      });
      (async () => {
        for await (const chunk of stream) break;
        console.log('locked ' + stream.locked);
      })();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [cancelled, locked false]
      - profiles: node20
        schedules: 2
        orders:
          - [cancelled, locked false]

  - name: tee-cancels-with-both
    rule: The source of a tee is cancelled only with the second branch, and the first cancel waits for that.
    unmodelled: true
    script: |
      const [left, right] = new ReadableStream({
        cancel: (reasons) => console.log('source ' + reasons),
      }).tee();
      left.cancel('a').then(() => console.log('left cancelled'));
      setImmediate(() => {
        console.log('cancelling right');
        right.cancel('b');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [cancelling right, "source a,b", left cancelled]
      - profiles: node20
        schedules: 2
        orders:
          - [cancelling right, "source a,b", left cancelled]

  - name: tee-follows-faster-branch
    rule: A tee goes at the pace of its faster branch, and keeps the chunks for the other.
    standard: Streams
    unmodelled: true
    script: |
      let count = 0;
      const source = new ReadableStream({
        pull: (controller) => (++count > 3 ? controller.close() : controller.enqueue(count)),
      });
      const [fast, slow] = source.tee();
      (async () => {
        for await (const chunk of fast) console.log('fast ' + chunk);
        for await (const chunk of slow) console.log('slow ' + chunk);
      })();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [fast 1, fast 2, fast 3, slow 1, slow 2, slow 3]
      - profiles: node20
        schedules: 2
        orders:
          - [fast 1, fast 2, fast 3, slow 1, slow 2, slow 3]

  - name: byte-read-waits-for-respond
    rule: A read into the reader's own buffer takes that buffer at once, and is fulfilled by respond.
    unmodelled: true
    script: |
      const reader = new ReadableStream({
        type: 'bytes',
        pull(controller) {
          setImmediate(() => {
            controller.byobRequest.respond(2);
            console.log('responded');
          });
        },
      }).getReader({ mode: 'byob' });
      const view = new Uint8Array(8);
      reader.read(view).then(({ value }) => console.log('read ' + value.length));
      console.log('left ' + view.length);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [left 0, responded, read 2]
      - profiles: node20
        schedules: 2
        orders:
          - [left 0, responded, read 2]

  - name: write-waits-for-start
    rule: The sink's write is not called before start has settled, and afterwards inside the writer's write.
    unmodelled: true
    script: |
      const writer = new WritableStream({
        write: (chunk) => console.log('sink ' + chunk),
      }).getWriter();
      writer.write('a');
      console.log('wrote a');
      setImmediate(() => {
        writer.write('b');
        console.log('wrote b');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [wrote a, sink a, sink b, wrote b]
      - profiles: node20
        schedules: 2
        orders:
          - [wrote a, sink a, sink b, wrote b]

  - name: writes-do-not-overlap
    rule: The sink gets one write at a time, and close after the last.
    unmodelled: true
    script: |
      const writer = new WritableStream({
        async write(chunk) {
          console.log('start ' + chunk);
          await new Promise((resolve) => setImmediate(resolve));
          console.log('end ' + chunk);
        },
        close: () => console.log('close'),
      }).getWriter();
      writer.write('a');
      writer.write('b');
      writer.close().then(() => console.log('closed'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [start a, end a, start b, end b, close, closed]
      - profiles: node20
        schedules: 2
        orders:
          - [start a, end a, start b, end b, close, closed]

  - name: ready-follows-write
    rule: A full writer's ready is fulfilled right after the write that makes room.
    unmodelled: true
    script: |
      const writer = new WritableStream({
        write: () => new Promise((resolve) => setImmediate(resolve)),
      }).getWriter();
      const written = writer.write('a');
      console.log('desired ' + writer.desiredSize);
      writer.ready.then(() => console.log('ready'));
      written.then(() => console.log('written'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [desired 0, written, ready]
      - profiles: node20
        schedules: 2
        orders:
          - [desired 0, written, ready]

  - name: abort-waits-for-write
    rule: abort signals the sink at once, but calls its abort only after the write that is under way.
    unmodelled: true
    script: |
      const writer = new WritableStream({
        async write(chunk, controller) {
          controller.signal.addEventListener('abort', () => console.log('signal'));
          await new Promise((resolve) => setImmediate(resolve));
          writer.abort('why');
          await new Promise((resolve) => setImmediate(resolve));
          console.log('write ends');
        },
        abort: (reason) => console.log('sink abort ' + reason),
      }).getWriter();
      writer.write('a');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [signal, write ends, sink abort why]
      - profiles: node20
        schedules: 2
        orders:
          - [signal, write ends, sink abort why]

  - name: failed-write-rejects-queue
    rule: A failed write rejects the queued ones, which never reach the sink, and abort is not called.
    standard: Streams
    unmodelled: true
    script: |
      const writer = new WritableStream({
        write(chunk) {
          console.log('sink ' + chunk);
          throw 'broken';
        },
        abort: () => console.log('abort'),
      }).getWriter();
      for (const chunk of ['a', 'b'])
        writer.write(chunk).catch((reason) => console.log(chunk + ' ' + reason));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [sink a, a broken, b broken]
      - profiles: node20
        schedules: 2
        orders:
          - [sink a, a broken, b broken]

  - name: transform-waits-for-read
    rule: By default a transform does not take its first chunk until its output is read.
    unmodelled: true
    script: |
      const { readable, writable } = new TransformStream({
        transform: () => console.log('transform'),
      });
      writable
        .getWriter()
        .write('a')
        .then(() => console.log('written'));
      setImmediate(() => {
        console.log('reading');
        readable.getReader().read();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [reading, transform, written]
      - profiles: node20
        schedules: 2
        orders:
          - [reading, transform, written]

  - name: flush-before-done
    rule: What flush enqueues is read before the output is done.
    unmodelled: true
    script: |
      const { readable, writable } = new TransformStream({
        async flush(controller) {
          await new Promise((resolve) => setImmediate(resolve));
          controller.enqueue('tail');
        },
      });
      const writer = writable.getWriter();
      writer.write('a');
      writer.close();
      (async () => {
        for await (const chunk of readable) console.log(chunk);
        console.log('done');
      })();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [a, tail, done]
      - profiles: node20
        schedules: 2
        orders:
          - [a, tail, done]

  - name: terminate-ends-both-sides
    rule: terminate closes a transform's output, and makes later writes fail.
    unmodelled: true
    script: |
      const { readable, writable } = new TransformStream({
        transform: (chunk, controller) => controller.terminate(),
      });
      const writer = writable.getWriter();
      writer.write('a');
      readable.getReader().read().then(({ done }) => {
        console.log('done ' + done);
        writer.write('b').catch((error) => console.log(error.name));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [done true, TypeError]
      - profiles: node20
        schedules: 2
        orders:
          - [done true, TypeError]

  - name: pipe-closes-then-resolves
    rule: pipeTo locks at once, closes the sink after the last write, and unlocks before it is fulfilled.
    unmodelled: true
    script: |
      const source = new ReadableStream({
        start(controller) {
          controller.enqueue('a');
          controller.close();
        },
      });
      const sink = new WritableStream({
        write: (chunk) => console.log('write ' + chunk),
        close: () => console.log('close'),
      });
      source.pipeTo(sink).then(() => console.log('piped, locked ' + source.locked));
      console.log('locked ' + source.locked);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [locked true, write a, close, "piped, locked false"]
      - profiles: node20
        schedules: 2
        orders:
          - [locked true, write a, close, "piped, locked false"]

  - name: pipe-back-pressure
    rule: pipeTo does not read on while the sink is full.
    unmodelled: true
    script: |
      let count = 0;
      const source = new ReadableStream({
        pull(controller) {
          if (++count > 2) return controller.close();
          console.log('pull ' + count);
          controller.enqueue(count);
        },
      }, { highWaterMark: 0 });
      source.pipeTo(new WritableStream({
        async write(chunk) {
          await new Promise((resolve) => setImmediate(resolve));
          console.log('wrote ' + chunk);
        },
      }));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [pull 1, wrote 1, pull 2, wrote 2]
      - profiles: node20
        schedules: 2
        orders:
          - [pull 1, wrote 1, pull 2, wrote 2]

  - name: pipe-error-goes-forward
    rule: An error of the source aborts the sink before pipeTo is rejected.
    unmodelled: true
    script: |
      const source = new ReadableStream({ pull: (controller) => controller.error('broken') });
      const sink = new WritableStream({
        abort: (reason) => console.log('abort ' + reason),
        close: () => console.log('close'),
      });
      source.pipeTo(sink).catch((reason) => console.log('rejected ' + reason));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [abort broken, rejected broken]
      - profiles: node20
        schedules: 2
        orders:
          - [abort broken, rejected broken]

  - name: pipe-error-goes-back
    rule: An error of the sink cancels the source before pipeTo is rejected.
    unmodelled: true
    script: |
      const source = new ReadableStream({
        start: (controller) => controller.enqueue('a'),
        cancel: (reason) => console.log('cancel ' + reason),
      });
      const sink = new WritableStream({ write: () => Promise.reject('broken') });
      source.pipeTo(sink).catch((reason) => console.log('rejected ' + reason));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [cancel broken, rejected broken]
      - profiles: node20
        schedules: 2
        orders:
          - [cancel broken, rejected broken]

  - name: pipe-signal
    rule: Aborting an idle pipe aborts the sink, cancels the source, and then rejects.
    unmodelled: true
    script: |
      const controller = new AbortController();
      const source = new ReadableStream({ cancel: () => console.log('cancel') });
      const sink = new WritableStream({ abort: () => console.log('abort') });
      source.pipeTo(sink, { signal: controller.signal }).catch((error) => console.log(error.name));
      setImmediate(() => controller.abort());
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [abort, cancel, AbortError]
      - profiles: node20
        schedules: 2
        orders:
          - [abort, cancel, AbortError]

  - name: waiting-read-does-not-hold-loop
    rule: A read that nothing will answer does not keep the process alive.
    unmodelled: true
    script: |
      process.on('beforeExit', () => console.log('beforeExit'));
      new ReadableStream().getReader().read().finally(() => console.log('never'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [beforeExit]
      - profiles: node20
        schedules: 2
        orders:
          - [beforeExit]

  - name: to-web-passes-cancel
    rule: Cancelling the web side of Readable.toWeb destroys the Node stream.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = new Readable({ read() {} });
      for (const name of ['end', 'close']) source.on(name, () => console.log(name));
      Readable.toWeb(source).cancel();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [close]
      - profiles: node20
        schedules: 2
        orders:
          - [close]

  - name: from-web-passes-destroy
    rule: Destroying the Node side of Readable.fromWeb cancels the web stream before close.
    unmodelled: true
    script: |
      const { Readable } = require('node:stream');
      const source = Readable.fromWeb(new ReadableStream({ cancel: () => console.log('cancel') }));
      source.on('close', () => console.log('close'));
      source.destroy();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [cancel, close]
      - profiles: node20
        schedules: 2
        orders:
          - [cancel, close]
