version: 1
topic: async-context
cases:
  - name: run-is-synchronous
    rule: run calls its function at once, and the store is gone when it returns.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => show('inside'));
      show('after');
    expect:
      - profiles: node18..
        orders:
          - [inside a, after undefined]

  - name: follows-each-queue
    rule: A tick, a microtask and an immediate each get the store of the call that queued them.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => setImmediate(show, 'immediate'));
      storage.run('b', () => queueMicrotask(() => show('microtask')));
      storage.run('c', () => process.nextTick(show, 'tick'));
    expect:
      - profiles: node18..
        orders:
          - [tick c, microtask b, immediate a]

  - name: timers-of-one-list
    rule: Timers of one delay each keep their own store, and one that was set outside has none.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => setTimeout(show, 1, 'first'));
      setTimeout(show, 1, 'second');
      storage.run('b', () => setTimeout(show, 1, 'third'));
    expect:
      - profiles: node18..
        orders:
          - [first a, second undefined, third b]

  - name: interval-keeps-store
    rule: Every run of an interval has the store of the call that set it.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      let runs = 0;
      const interval = storage.run('a', () => setInterval(() => {
        show('run');
        if (++runs === 2) clearInterval(interval);
      }, 1));
    expect:
      - profiles: node18..
        orders:
          - [run a, run a]

  - name: interleaved-awaits
    rule: Two async functions that take turns each keep their own store.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      async function work() {
        await 0;
        show('first');
        await 0;
        show('second');
      }
      storage.run('a', work);
      storage.run('b', work);
    expect:
      - profiles: node18..
        orders:
          - [first a, first b, second a, second b]

  - name: then-takes-store-of-caller
    rule: A handler has the store of the call of then, not of the promise's maker or resolver.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      let open;
      const gate = storage.run('maker', () => new Promise((resolve) => (open = resolve)));
      storage.run('caller', () => gate.then(() => show('handler')));
      storage.run('resolver', open);
    expect:
      - profiles: node18..
        orders:
          - [handler caller]

  - name: awaiting-run-does-not-leak
    rule: A function that awaits the result of run goes on with its own store.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('outer', async () => {
        await storage.run('inner', async () => {
          await 0;
          show('inside');
        });
        show('after');
      });
    expect:
      - profiles: node18..
        orders:
          - [inside inner, after outer]

  - name: throw-restores-store
    rule: A throw out of run restores the outer store, and work that was queued inside keeps the inner one.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('outer', () => {
        try {
          storage.run('inner', () => {
            process.nextTick(show, 'tick');
            throw new Error('x');
          });
        } catch {
          show('catch');
        }
      });
    expect:
      - profiles: node18..
        orders:
          - [catch outer, tick inner]

  - name: rejection-keeps-store
    rule: catch and finally blocks after a rejected await have the function's own store.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const failing = storage.run('other', () => Promise.reject(new Error('x')));
      storage.run('a', async () => {
        try {
          await failing;
        } catch {
          show('catch');
        } finally {
          show('finally');
        }
      });
    expect:
      - profiles: node18..
        orders:
          - [catch a, finally a]

  - name: thenable-has-store
    rule: The then method of an awaited thenable runs with the store of the function that awaits.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', async () => {
        await {
          then(resolve) {
            show('then');
            storage.run('other', resolve);
          },
        };
        show('resumed');
      });
    expect:
      - profiles: node18..
        orders:
          - [then a, resumed a]

  - name: exit-hides-store
    rule: Work that is queued inside exit has no store, and the store is back after it.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => {
        storage.exit(() => setImmediate(show, 'immediate'));
        show('after');
      });
    expect:
      - profiles: [node18, node22]
        partial: true
        schedules: 1
        orders:
          - [after a, immediate undefined]
      - profiles: node20
        partial: true
        schedules: 2
        orders:
          - [after a, immediate undefined]
      - profiles: node24..
        orders:
          - [after a, immediate undefined]

  - name: two-storages
    rule: Two storages are carried side by side.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const second = new AsyncLocalStorage();
      storage.run('a', () => {
        second.run('b', () =>
          setImmediate(() => show('second has ' + second.getStore() + ', first')),
        );
      });
    expect:
      - profiles: node18..
        orders:
          - ["second has b, first a"]

  - name: enter-with-is-not-retroactive
    rule: enterWith reaches the work that is queued after it, and not what was queued before.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      setImmediate(() => {
        process.nextTick(show, 'earlier');
        storage.enterWith('a');
        process.nextTick(show, 'later');
      });
    expect:
      - profiles: [node18, node22]
        partial: true
        schedules: 1
        orders:
          - [earlier undefined, later a]
      - profiles: node20
        partial: true
        schedules: 2
        orders:
          - [earlier undefined, later a]
      - profiles: node24..
        orders:
          - [earlier undefined, later a]

  - name: enter-with-ends-with-callback
    rule: A store that one immediate enters does not reach the next immediate.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      setImmediate(() => {
        storage.enterWith('a');
        show('first');
      });
      setImmediate(show, 'second');
    expect:
      - profiles: [node18, node22]
        partial: true
        schedules: 1
        orders:
          - [first a, second undefined]
      - profiles: node20
        partial: true
        schedules: 2
        orders:
          - [first a, second undefined]
      - profiles: node24..
        orders:
          - [first a, second undefined]

  - name: enter-with-reaches-caller
    rule: enterWith before an async function's first await also changes the store of its caller.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      async function enter() {
        storage.enterWith('a');
        await 0;
      }
      setImmediate(() => {
        enter();
        show('caller');
      });
    expect:
      - profiles: [node18, node22]
        partial: true
        schedules: 1
        orders:
          - [caller a]
      - profiles: node20
        partial: true
        schedules: 2
        orders:
          - [caller a]
      - profiles: node24..
        orders:
          - [caller a]

  - name: emitter-uses-store-of-emit
    rule: A listener has the store of the call of emit, not of the call of on.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const { EventEmitter } = require('node:events');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const emitter = new EventEmitter();
      storage.run('on', () => emitter.on('ping', () => show('listener')));
      storage.run('emit', () => emitter.emit('ping'));
    expect:
      - profiles: node18..
        orders:
          - [listener emit]

  - name: bind-keeps-store
    rule: A function from AsyncResource.bind has the store of the binding, wherever it is called.
    script: |
      const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const bound = storage.run('a', () => AsyncResource.bind(() => show('bound')));
      storage.run('b', () => {
        bound();
        show('after');
      });
    expect:
      - profiles: node18..
        orders:
          - [bound a, after b]

  - name: snapshot-keeps-store
    rule: Work that is queued through a snapshot has the store of the time when that was taken.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const snapshot = storage.run('a', () => AsyncLocalStorage.snapshot());
      storage.run('b', () => snapshot(() => setImmediate(show, 'immediate')));
    expect:
      - profiles: node18..
        orders:
          - [immediate a]

  - name: generator-takes-store-of-next
    rule: A generator has the store of each call of next, not of its making.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      function* make() {
        yield show('first');
        show('second');
      }
      const generator = storage.run('maker', make);
      storage.run('a', () => generator.next());
      storage.run('b', () => generator.next());
    expect:
      - profiles: node18..
        orders:
          - [first a, second b]

  - name: file-callback-keeps-store
    rule: The callback of a file read that takes several pool jobs has the store of the call.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const fs = require('node:fs');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => fs.readFile(__filename, () => show('callback')));
    expect:
      - profiles: node18..
        orders:
          - [callback a]

  - name: unhandled-rejection-has-store
    rule: An unhandledRejection listener has the store of the promise that was rejected.
    unmodelled: true
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      process.on('unhandledRejection', () => show('unhandled'));
      storage.run('a', () => {
        Promise.reject(new Error('x'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [unhandled a]
      - profiles: node20
        schedules: 2
        orders:
          - [unhandled a]

  - name: uncaught-exception-has-store
    rule: An uncaughtException listener has the store of the timer that threw.
    unmodelled: true
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      process.on('uncaughtException', () => show('uncaught'));
      storage.run('a', () => {
        setTimeout(() => {
          throw new Error('x');
        }, 1);
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [uncaught a]
      - profiles: node20
        schedules: 2
        orders:
          - [uncaught a]

  - name: before-exit-has-no-store
    rule: A beforeExit listener has no store, though it was added, and the last callback ran, with one.
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => {
        process.on('beforeExit', () => show('beforeExit'));
        setImmediate(show, 'immediate');
      });
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [immediate a, beforeExit undefined]
      - profiles: node20
        partial: true
        schedules: 2
        orders:
          - [immediate a, beforeExit undefined]

  - name: pool-callbacks-keep-store
    rule: The callbacks of crypto and zlib have the store of their calls.
    unmodelled: true
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const crypto = require('node:crypto');
      const zlib = require('node:zlib');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', crypto.randomBytes, 1, () => {
        show('crypto');
        storage.run('b', zlib.gzip, 'text', () => show('zlib'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [crypto a, zlib b]
      - profiles: node20
        schedules: 2
        orders:
          - [crypto a, zlib b]

  - name: socket-events-keep-store
    rule: A client socket's events have the store of the call of connect.
    unmodelled: true
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const net = require('node:net');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const server = net.createServer((socket) => socket.end('a')).listen(0, '127.0.0.1', () => {
        const client = storage.run('a', () => net.connect(server.address().port, '127.0.0.1'));
        for (const name of ['connect', 'data']) client.on(name, () => show(name));
        client.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [connect a, data a]
      - profiles: node20
        schedules: 2
        orders:
          - [connect a, data a]

  - name: reused-socket-takes-new-store
    rule: A response on a kept socket has the store of its own request, not of the one that opened the socket.
    unmodelled: true
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const http = require('node:http');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
      const server = http
        .createServer((req, res) => res.end())
        .listen(0, '127.0.0.1', () => {
          for (const label of ['a', 'b']) {
            storage.run(
              label,
              http.get,
              { host: '127.0.0.1', port: server.address().port, agent },
              (res) => {
                show('response');
                res.resume();
                if (label === 'a') return;
                server.close();
                server.closeAllConnections();
              },
            );
          }
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [response a, response b]
      - profiles: node20
        schedules: 2
        orders:
          - [response a, response b]

  - name: child-exit-keeps-store
    rule: A child's exit event has the store of the call of spawn.
    unmodelled: true
    script: |
      const { AsyncLocalStorage } = require('node:async_hooks');
      const { spawn } = require('node:child_process');
      const storage = new AsyncLocalStorage();
      const show = (label) => console.log(label + ' ' + storage.getStore());
      storage.run('a', () => spawn('true', { stdio: 'ignore' })).on('exit', () => show('exit'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit a]
      - profiles: node20
        schedules: 2
        orders:
          - [exit a]
