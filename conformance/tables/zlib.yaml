version: 1
topic: zlib
cases:
  - name: callback-after-microtasks
    rule: A compression's callback comes from the loop, after ticks and promise jobs, even for empty input.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      zlib.gzip('', () => console.log('callback'));
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [tick, promise, callback]
      - profiles: node20
        schedules: 5
        orders:
          - [tick, promise, callback]

  - name: work-holds-loop
    rule: A compression that is under way keeps beforeExit back.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      process.on('beforeExit', () => console.log('beforeExit'));
      zlib.brotliCompress('a', () => console.log('callback'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [callback, beforeExit]
      - profiles: node20
        schedules: 5
        orders:
          - [callback, beforeExit]

  - name: callback-runs-in-poll
    rule: A compression calls back in the poll phase, so its immediate runs before its zero timeout.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      zlib.deflate('a', () => {
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [immediate, timeout]
      - profiles: node20
        schedules: 5
        orders:
          - [immediate, timeout]

  - name: bad-data-calls-back
    rule: Bad data is reported to the callback, after the ticks, and a bad option is thrown at once.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      zlib.gunzip('not gzip', (error) => console.log(error.code));
      try {
        zlib.gzip('a', { level: 99 }, () => console.log('never'));
      } catch (error) {
        console.log('thrown ' + error.code);
      }
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [thrown ERR_OUT_OF_RANGE, tick, Z_DATA_ERROR]
      - profiles: node20
        schedules: 5
        orders:
          - [thrown ERR_OUT_OF_RANGE, tick, Z_DATA_ERROR]

  - name: sync-runs-nothing
    rule: A synchronous call runs no tick, and does not finish an asynchronous one that came before it.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      zlib.gzip('a', () => console.log('callback'));
      process.nextTick(() => console.log('tick'));
      console.log('sync ' + zlib.gunzipSync(zlib.gzipSync('b')));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [sync b, tick, callback]
      - profiles: node20
        schedules: 5
        orders:
          - [sync b, tick, callback]

  - name: stream-data-end-close
    rule: A decompressing stream emits its data, then end, then close.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createGunzip();
      for (const name of ['data', 'end', 'close']) stream.on(name, () => console.log(name));
      stream.end(zlib.gzipSync('a'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, data, end, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, data, end, close]

  - name: writes-call-back-in-order
    rule: The writes of one stream call back in order, though a large one comes first.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createDeflate().resume();
      stream.write(Buffer.alloc(1 << 18), () => console.log('large'));
      stream.write('a', () => console.log('small'));
      stream.end(() => console.log('ended'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [large, small, ended]
      - profiles: node20
        schedules: 5
        orders:
          - [large, small, ended]

  - name: flush-releases-data
    rule: flush calls back after the earlier writes, when all their data can be decompressed.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createDeflateRaw();
      stream.write('abc', () => console.log('written'));
      stream.flush(() => {
        const options = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
        console.log('flushed ' + zlib.inflateRawSync(stream.read(), options));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [written, flushed abc]
      - profiles: node20
        schedules: 5
        orders:
          - [written, flushed abc]

  - name: corrupt-stream
    rule: A stream with corrupt input emits error and close, and no end.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createInflate();
      stream.on('error', (error) => console.log(error.code));
      for (const name of ['data', 'end', 'close']) stream.on(name, () => console.log(name));
      stream.write('not deflate');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [Z_DATA_ERROR, close]
      - profiles: node20
        schedules: 5
        orders:
          - [Z_DATA_ERROR, close]

  - name: truncated-stream
    rule: Truncated input gives its data first, and the error only once the stream is ended.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createGunzip();
      stream.on('data', (chunk) => console.log('data ' + chunk));
      stream.on('error', (error) => console.log(error.code));
      for (const name of ['end', 'close']) stream.on(name, () => console.log(name));
      stream.write(zlib.gzipSync('abc').subarray(0, -4), () => {
        console.log('ending');
        stream.end();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data abc, ending, Z_BUF_ERROR, close]
      - profiles: node20
        schedules: 5
        orders:
          - [data abc, ending, Z_BUF_ERROR, close]

  - name: destroy-during-work
    rule: A stream that is destroyed while a chunk is in the pool closes, and emits no data.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createGunzip();
      for (const name of ['data', 'error', 'end', 'close']) {
        stream.on(name, () => console.log(name));
      }
      stream.write(zlib.gzipSync('a'));
      stream.destroy();
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, close]

  - name: output-waits-for-reader
    rule: A chunk that expands past the buffer does not call back until the output is read.
    unmodelled: true
    script: |
      const zlib = require('node:zlib');
      const stream = zlib.createInflate();
      stream.write(zlib.deflateSync(Buffer.alloc(1 << 19)), () => console.log('written'));
      stream.once('readable', () => {
        setTimeout(() => {
          console.log('resuming');
          stream.resume();
        }, 10);
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [resuming, written]
      - profiles: node20
        schedules: 5
        orders:
          - [resuming, written]
