version: 1
topic: workers
cases:
  - name: online-message-exit
    rule: A worker emits online, then its messages, then exit.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      // The worker speaks only when asked, so that its message cannot overtake online.
      worker.on('online', () => worker.postMessage('ask'));
      for (const name of ['online', 'message', 'exit']) worker.on(name, () => console.log(name));
      console.log('returned');
    files:
      worker.cjs: |
        const { parentPort } = require('node:worker_threads');
        parentPort.once('message', () => parentPort.postMessage('a'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, online, message, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, online, message, exit]

  - name: messages-before-exit
    rule: Every message that a worker posts before process.exit is delivered before its exit event.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.on('message', (text) => console.log(text));
      worker.on('exit', (code) => console.log('exit ' + code));
    files:
      worker.cjs: |
        const { parentPort } = require('node:worker_threads');
        parentPort.postMessage('a');
        parentPort.postMessage('b');
        process.exit(3);
        parentPort.postMessage('never');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [a, b, exit 3]
      - profiles: node20
        schedules: 5
        orders:
          - [a, b, exit 3]

  - name: early-messages-wait
    rule: Messages that are posted before a worker listens are kept, in order, until it does.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.postMessage('a');
      worker.postMessage('b');
      worker.on('message', (text) => console.log(text));
    files:
      worker.cjs: |
        const { parentPort } = require('node:worker_threads');
        setTimeout(() => {
          parentPort.on('message', (text) => {
            parentPort.postMessage('got ' + text);
            if (text === 'b') parentPort.unref();
          });
        }, 5);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [got a, got b]
      - profiles: node20
        schedules: 5
        orders:
          - [got a, got b]

  - name: throw-is-error-then-exit
    rule: An uncaught throw in a worker becomes an error event, then exit with code 1, and the parent goes on.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.on('error', (error) => console.log('error ' + error.message));
      worker.on('exit', (code) => console.log('exit ' + code));
    files:
      worker.cjs: |
        setImmediate(() => {
          throw new Error('thrown');
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [error thrown, exit 1]
      - profiles: node20
        schedules: 5
        orders:
          - [error thrown, exit 1]

  - name: rejection-is-error
    rule: An unhandled rejection in a worker reaches the worker's error event, not the parent's unhandledRejection.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      process.on('unhandledRejection', () => console.log('unhandledRejection'));
      const worker = new Worker(__dirname + '/worker.cjs');
      for (const name of ['error', 'exit']) worker.on(name, () => console.log(name));
    files:
      worker.cjs: |
        Promise.reject(new Error('x'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [error, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [error, exit]

  - name: unheard-error-reaches-parent
    rule: A worker's error that has no listener is an uncaught exception of the parent.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      process.on('uncaughtException', (error) => console.log('uncaught ' + error.message));
      new Worker(__dirname + '/worker.cjs');
    files:
      worker.cjs: |
        throw new Error('thrown');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [uncaught thrown]
      - profiles: node20
        schedules: 5
        orders:
          - [uncaught thrown]

  - name: worker-handles-own-throw
    rule: A worker's own uncaughtException listener keeps it running, and the parent sees no error.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.on('error', () => console.log('error'));
      worker.on('message', (text) => console.log(text));
      worker.on('exit', (code) => console.log('exit ' + code));
    files:
      worker.cjs: |
        const { parentPort } = require('node:worker_threads');
        let caught = 'nothing';
        process.on('uncaughtException', (error) => (caught = error.message));
        setImmediate(() => {
          setImmediate(() => parentPort.postMessage('caught ' + caught));
          throw new Error('thrown');
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [caught thrown, exit 0]
      - profiles: node20
        schedules: 5
        orders:
          - [caught thrown, exit 0]

  - name: missing-file-is-an-event
    rule: A worker whose file is missing fails through error and exit, not in its constructor.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/missing.cjs');
      for (const name of ['error', 'exit']) worker.on(name, () => console.log(name));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, error, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, error, exit]

  - name: terminate-resolves-after-exit
    rule: terminate stops a worker that is blocked, and its promise settles after the exit event.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.on('message', () =>
        worker.terminate().then((code) => console.log('terminated ' + code)),
      );
      worker.on('exit', (code) => console.log('exit ' + code));
    files:
      worker.cjs: |
        require('node:worker_threads').parentPort.postMessage('ready');
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit 1, terminated 1]
      - profiles: node20
        schedules: 5
        orders:
          - [exit 1, terminated 1]

  - name: terminate-skips-exit-listeners
    rule: A terminated worker does not run its own exit listeners.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const flag = new Int32Array(new SharedArrayBuffer(4));
      const worker = new Worker(__dirname + '/worker.cjs', { workerData: flag });
      worker.on('message', () => worker.terminate());
      worker.on('exit', () => console.log('listener ran ' + (flag[0] === 1)));
    files:
      worker.cjs: |
        const { parentPort, workerData } = require('node:worker_threads');
        process.on('exit', () => (workerData[0] = 1));
        setInterval(() => {}, 1000);
        parentPort.postMessage('ready');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [listener ran false]
      - profiles: node20
        schedules: 5
        orders:
          - [listener ran false]

  - name: worker-end-events
    rule: A worker whose loop runs dry gets beforeExit and exit, and what it posts there still arrives.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.on('message', (text) => console.log('inside ' + text));
      worker.on('exit', () => console.log('exit'));
    files:
      worker.cjs: |
        const { parentPort } = require('node:worker_threads');
        for (const name of ['beforeExit', 'exit'])
          process.on(name, () => parentPort.postMessage(name));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [inside beforeExit, inside exit, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [inside beforeExit, inside exit, exit]

  - name: closing-parent-port-ends-worker
    rule: Closing parentPort lets a listening worker end, after its remaining timers.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const flag = new Int32Array(new SharedArrayBuffer(4));
      const worker = new Worker(__dirname + '/worker.cjs', { workerData: flag });
      worker.postMessage('stop');
      worker.on('exit', (code) => console.log('exit ' + code + ', timer ran ' + (flag[0] === 1)));
    files:
      worker.cjs: |
        const { parentPort, workerData } = require('node:worker_threads');
        parentPort.on('message', () => {
          setTimeout(() => (workerData[0] = 1), 5);
          parentPort.close();
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["exit 0, timer ran true"]
      - profiles: node20
        schedules: 5
        orders:
          - ["exit 0, timer ran true"]

  - name: worker-holds-parent
    rule: A running worker keeps the parent's beforeExit back.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      process.on('beforeExit', () => console.log('beforeExit'));
      new Worker(__dirname + '/worker.cjs').on('exit', () => console.log('worker exit'));
    files:
      worker.cjs: |
        setTimeout(() => {}, 5);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [worker exit, beforeExit]
      - profiles: node20
        schedules: 5
        orders:
          - [worker exit, beforeExit]

  - name: unref-worker
    rule: An unreferenced worker does not keep the process alive, and its exit event never comes.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      for (const name of ['beforeExit', 'exit']) process.on(name, () => console.log(name));
      const worker = new Worker(__dirname + '/worker.cjs');
      worker.on('exit', () => console.log('worker exit'));
      worker.on('online', () => worker.unref());
    files:
      worker.cjs: |
        setInterval(() => {}, 1000);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [beforeExit, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [beforeExit, exit]

  - name: worker-has-own-queues
    rule: A worker's script is followed by its ticks, its promise jobs and its immediates, as on the main thread.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      new Worker(__dirname + '/worker.cjs').on('message', (text) => console.log(text));
    files:
      worker.cjs: |
        const { parentPort } = require('node:worker_threads');
        setImmediate(() => parentPort.postMessage('immediate'));
        Promise.resolve().then(() => parentPort.postMessage('promise'));
        process.nextTick(() => parentPort.postMessage('tick'));
        parentPort.postMessage('end');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end, tick, promise, immediate]
      - profiles: node20
        schedules: 5
        orders:
          - [end, tick, promise, immediate]

  - name: worker-runs-while-parent-blocks
    rule: A worker starts and runs while its parent is blocked, and its message waits for the parent's loop.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const flag = new Int32Array(new SharedArrayBuffer(4));
      const worker = new Worker(__dirname + '/worker.cjs', { workerData: flag });
      worker.on('message', () => console.log('message'));
      Atomics.wait(flag, 0, 0);
      console.log('woken');
      process.nextTick(() => console.log('tick'));
    files:
      worker.cjs: |
        const { parentPort, workerData } = require('node:worker_threads');
        parentPort.postMessage('a');
        Atomics.store(workerData, 0, 1);
        Atomics.notify(workerData, 0);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [woken, tick, message]
      - profiles: node20
        schedules: 5
        orders:
          - [woken, tick, message]

  - name: worker-data-is-copied-at-once
    rule: workerData is copied in the constructor, so a later change is not seen.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const workerData = { word: 'before' };
      new Worker(__dirname + '/worker.cjs', { workerData }).on('message', (text) =>
        console.log(text),
      );
      workerData.word = 'after';
    files:
      worker.cjs: |
        const { parentPort, workerData } = require('node:worker_threads');
        parentPort.postMessage(workerData.word);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [before]
      - profiles: node20
        schedules: 5
        orders:
          - [before]

  - name: worker-unsettled-await
    rule: A worker whose top-level await never settles exits with code 13, and no error.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.mjs');
      worker.on('error', () => console.log('error'));
      worker.on('exit', (code) => console.log('exit ' + code));
    files:
      worker.mjs: |
        await new Promise(() => {});
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit 13]
      - profiles: node20
        schedules: 5
        orders:
          - [exit 13]

  - name: worker-stdin-to-stdout
    rule: A worker that reads its stdin lives until the parent ends it, and then its stdout ends.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      const worker = new Worker(__dirname + '/worker.cjs', { stdin: true, stdout: true });
      worker.stdout.on('data', (chunk) => {
        console.log('data ' + chunk);
        worker.stdin.end();
      });
      worker.stdout.on('end', () => console.log('end'));
      worker.stdin.write('a');
    files:
      worker.cjs: |
        process.stdin.on('data', (chunk) => process.stdout.write(chunk));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data a, end]
      - profiles: node20
        schedules: 5
        orders:
          - [data a, end]

  - name: worker-exit-closes-its-ports
    rule: When a worker ends, a port that it was given delivers its messages and then closes.
    unmodelled: true
    script: |
      const { MessageChannel, Worker } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      for (const name of ['message', 'close']) port1.on(name, () => console.log(name));
      new Worker(__dirname + '/worker.cjs', { workerData: port2, transferList: [port2] });
    files:
      worker.cjs: |
        require('node:worker_threads').workerData.postMessage('a');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [message, close]
      - profiles: node20
        schedules: 5
        orders:
          - [message, close]

  - name: process-worker-event
    rule: The process emits worker in a tick after the constructor.
    unmodelled: true
    script: |
      const { Worker } = require('node:worker_threads');
      process.on('worker', () => console.log('worker'));
      new Worker('', { eval: true });
      console.log('returned');
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, worker, tick]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, worker, tick]
