version: 1
topic: net
cases:
  - name: listening-is-deferred
    rule: listening is emitted after listen has returned, and before the first immediate.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer();
      setImmediate(() => console.log('immediate'));
      server.listen(0, '127.0.0.1', () => {
        console.log('listening');
        server.close();
      });
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, listening, immediate]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, listening, immediate]

  - name: server-close-in-a-tick
    rule: An idle server stops listening inside close, and emits close in a tick.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer().listen(0, '127.0.0.1', () => {
        server.on('close', () => console.log('close'));
        setImmediate(() => console.log('immediate'));
        server.close(() => console.log('callback'));
        console.log('listening ' + server.listening);
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [listening false, close, callback, immediate]
      - profiles: node20
        schedules: 6
        orders:
          - [listening false, close, callback, immediate]

  - name: close-without-listen
    rule: Closing a server that never listened still emits close, and gives the callback an error.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer();
      server.on('close', () => console.log('close'));
      server.close((error) => console.log(error.code));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, close, ERR_SERVER_NOT_RUNNING]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, close, ERR_SERVER_NOT_RUNNING]

  - name: address-in-use
    rule: A port that is taken is reported by an error event, not a throw, and no close follows.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer().listen(0, '127.0.0.1', () => {
        const second = net.createServer();
        for (const name of ['listening', 'close']) second.on(name, () => console.log(name));
        second.on('error', (error) => {
          console.log(error.code);
          server.close();
        });
        second.listen(server.address().port, '127.0.0.1');
        console.log('returned');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, EADDRINUSE]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, EADDRINUSE]

  - name: listen-again-after-close
    rule: A server can listen again from its close callback.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer();
      for (const name of ['listening', 'close']) server.on(name, () => console.log(name));
      server.listen(0, '127.0.0.1', () => {
        server.close(() => server.listen(0, '127.0.0.1', () => server.close()));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [listening, close, listening, close]
      - profiles: node20
        schedules: 6
        orders:
          - [listening, close, listening, close]

  - name: listen-signal-closes
    rule: Aborting the signal that was given to listen closes the server.
    unmodelled: true
    script: |
      const net = require('node:net');
      const controller = new AbortController();
      const server = net.createServer();
      server.on('close', () => console.log('close'));
      server.listen({ host: '127.0.0.1', port: 0, signal: controller.signal }, () => {
        controller.abort();
        console.log('listening ' + server.listening);
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [listening false, close]
      - profiles: node20
        schedules: 6
        orders:
          - [listening false, close]

  - name: unref-server
    rule: A listening server that is unreferenced lets the process end, and emits no close.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer().listen(0, '127.0.0.1', () => {
        console.log('listening');
        server.unref();
      });
      server.on('close', () => console.log('close'));
      for (const name of ['beforeExit', 'exit']) process.on(name, () => console.log(name));
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [listening, beforeExit, exit]
      - profiles: node20
        schedules: 6
        orders:
          - [listening, beforeExit, exit]

  - name: server-close-waits
    rule: A server's close event waits for its open connections.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => {
        server.close(() => console.log('server close'));
        socket.on('data', () => {
          console.log('still served');
          socket.destroy();
        });
        socket.write('a');
      });
      server.listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        client.on('data', () => client.write('b'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [still served, server close]
      - profiles: node20
        schedules: 6
        orders:
          - [still served, server close]

  - name: server-close-before-socket-close
    rule: When its last connection is destroyed, a closing server emits close before that socket does.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => {
        socket.on('close', () => console.log('socket close'));
        server.close(() => console.log('server close'));
        socket.destroy();
      });
      server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1'));
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [server close, socket close]
      - profiles: node20
        schedules: 6
        orders:
          - [server close, socket close]

  - name: client-life-cycle
    rule: A client whose peer writes and ends sees connect, ready, data, end, finish and close.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.end('a')).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        for (const name of ['connect', 'ready', 'data', 'end', 'finish', 'close']) {
          client.on(name, () => console.log(name));
        }
        client.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [connect, ready, data, end, finish, close]
      - profiles: node20
        schedules: 6
        orders:
          - [connect, ready, data, end, finish, close]

  - name: ending-side-finishes-first
    rule: The side that ends first sees finish, and then end once its peer has answered.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net
        .createServer((socket) => socket.resume())
        .listen(0, '127.0.0.1', () => {
          const client = net.connect(server.address().port, '127.0.0.1', () =>
            client.end(() => console.log('end callback')),
          );
          for (const name of ['finish', 'end', 'close']) client.on(name, () => console.log(name));
          client.on('close', () => server.close());
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [end callback, finish, end, close]
      - profiles: node20
        schedules: 6
        orders:
          - [end callback, finish, end, close]

  - name: write-before-connect
    rule: A write before the connection stands is kept, and calls back after connect.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        client.on('connect', () => console.log('connect'));
        client.write('a', () => {
          console.log('written');
          client.end();
        });
        console.log('connecting ' + client.connecting);
        client.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [connecting true, connect, written]
      - profiles: node20
        schedules: 6
        orders:
          - [connecting true, connect, written]

  - name: end-before-connect
    rule: end on a socket that is still connecting waits for the connection.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        client.end();
        for (const name of ['connect', 'finish', 'end', 'close']) {
          client.on(name, () => console.log(name));
        }
        client.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [connect, finish, end, close]
      - profiles: node20
        schedules: 6
        orders:
          - [connect, finish, end, close]

  - name: destroy-while-connecting
    rule: A socket that is destroyed while it connects emits close alone.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        for (const name of ['connect', 'error', 'end', 'close']) {
          client.on(name, () => console.log(name));
        }
        client.on('close', () => server.close());
        client.destroy();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [close]
      - profiles: node20
        schedules: 6
        orders:
          - [close]

  - name: missing-path-error-then-close
    rule: A connect to a missing path emits error, and then close with hadError.
    unmodelled: true
    script: |
      const net = require('node:net');
      const client = net.connect('./no-such-socket');
      client.on('error', (error) => console.log(error.code));
      client.on('close', (hadError) => console.log('close ' + hadError));
      for (const name of ['connect', 'end']) client.on(name, () => console.log(name));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, ENOENT, close true]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, ENOENT, close true]

  - name: refused-connect-fails-writes
    rule: A refused connect emits error before close, and a waiting write fails only after the error.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net
        .createServer((socket) => socket.resume())
        .listen(0, '127.0.0.1', () => {
          // The holder's own port is taken, and nothing listens on it.
          const holder = net.connect(
            { host: '127.0.0.1', port: server.address().port, localAddress: '127.0.0.1' },
            () => {
              const client = net.connect(holder.localPort, '127.0.0.1');
              client.write('a', (error) => console.log('write failed ' + Boolean(error)));
              client.on('error', (error) => console.log(error.code));
              client.on('close', () => {
                console.log('close');
                holder.end(() => server.close());
              });
            },
          );
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [ECONNREFUSED, write failed true, close]
      - profiles: node20
        schedules: 6
        orders:
          - [ECONNREFUSED, write failed true, close]

  - name: error-in-tick-close-in-phase
    rule: A destroyed socket emits its error in a tick, and close only after the immediates of that turn.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => {
        for (const name of ['error', 'close']) socket.on(name, () => console.log(name));
        socket.destroy(new Error('x'));
        setImmediate(() => console.log('immediate'));
        console.log('returned');
        server.close();
      });
      server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1'));
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, error, immediate, close]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, error, immediate, close]

  - name: small-write-calls-back-in-a-tick
    rule: A write that the kernel takes whole calls back in a tick, before any immediate.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => {
        setImmediate(() => {
          console.log('immediate');
          socket.end(() => server.close());
        });
        socket.write('a', () => console.log('written'));
        console.log('returned');
      });
      server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').resume());
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, written, immediate]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, written, immediate]

  - name: data-runs-in-poll
    rule: Data arrives in the poll phase, so its immediate runs before its zero timeout.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.end('a')).listen(0, '127.0.0.1', () => {
        net.connect(server.address().port, '127.0.0.1').on('data', () => {
          setTimeout(() => console.log('timeout'), 0);
          setImmediate(() => console.log('immediate'));
          Promise.resolve().then(() => console.log('promise'));
          process.nextTick(() => console.log('tick'));
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [tick, promise, immediate, timeout]
      - profiles: node20
        schedules: 6
        orders:
          - [tick, promise, immediate, timeout]

  - name: half-open-can-answer
    rule: With allowHalfOpen a socket stays writable after end, and closes only when it has ended too.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer({ allowHalfOpen: true }, (socket) => {
        for (const name of ['end', 'finish', 'close']) socket.on(name, () => console.log(name));
        socket.resume().on('end', () => {
          setImmediate(() => {
            console.log('writable ' + socket.writable);
            socket.end('a');
            server.close();
          });
        });
      });
      server.listen(0, '127.0.0.1', () =>
        net.connect(server.address().port, '127.0.0.1').end().resume(),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [end, writable true, finish, close]
      - profiles: node20
        schedules: 6
        orders:
          - [end, writable true, finish, close]

  - name: write-after-peer-ended
    rule: Without allowHalfOpen, a write in a later turn than the peer's end fails with EPIPE.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        client.on('error', () => {});
        client.on('end', () => {
          console.log('end');
          setImmediate(() => client.write('a', (error) => console.log(error.code)));
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [end, EPIPE]
      - profiles: node20
        schedules: 6
        orders:
          - [end, EPIPE]

  - name: unread-data-holds-end
    rule: A socket with unread data emits neither end nor close until it is read.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.end('a')).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        for (const name of ['end', 'close']) client.on(name, () => console.log(name));
        client.once('readable', () => {
          setTimeout(() => {
            console.log('resuming');
            client.resume();
            server.close();
          }, 10);
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [resuming, end, close]
      - profiles: node20
        schedules: 6
        orders:
          - [resuming, end, close]

  - name: pause-on-connect
    rule: With pauseOnConnect, a data listener gets nothing until resume.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer({ pauseOnConnect: true }, (socket) => {
        for (const name of ['data', 'end']) socket.on(name, () => console.log(name));
        setTimeout(() => {
          console.log('resuming');
          socket.resume();
          server.close();
        }, 10);
      });
      server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').end('a'));
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [resuming, data, end]
      - profiles: node20
        schedules: 6
        orders:
          - [resuming, data, end]

  - name: back-pressure-drain
    rule: A write that is too large for the kernel returns false, and drain waits until the peer reads.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((peer) => {
        peer.once('readable', () => {
          console.log('peer reads');
          peer.on('data', () => {});
          server.close();
        });
      });
      server.listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1', () => {
          console.log('gave ' + client.write(Buffer.alloc(16 << 20), () => console.log('written')));
          client.on('drain', () => {
            console.log('drain');
            client.end();
          });
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [gave false, peer reads, drain, written]
      - profiles: node20
        schedules: 6
        orders:
          - [gave false, peer reads, drain, written]

  - name: timeout-does-not-close
    rule: An idle socket's timeout is only an event, and the socket can still be used.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net
        .createServer((socket) => socket.pipe(socket))
        .listen(0, '127.0.0.1', () => {
          const client = net.connect(server.address().port, '127.0.0.1', () =>
            client.setTimeout(5),
          );
          client.once('timeout', () => {
            console.log('timeout, destroyed ' + client.destroyed);
            client.end('a');
          });
          for (const name of ['data', 'close']) client.on(name, () => console.log(name));
          client.on('close', () => server.close());
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - ["timeout, destroyed false", data, close]
      - profiles: node20
        schedules: 6
        orders:
          - ["timeout, destroyed false", data, close]

  - name: reset-gives-error-not-end
    rule: A reset by the peer emits ECONNRESET and close, and no end.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) =>
        socket.on('data', () => socket.resetAndDestroy()),
      );
      server.listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1', () => client.write('a'));
        client.on('end', () => console.log('end'));
        client.on('error', (error) => console.log(error.code));
        client.on('close', (hadError) => {
          console.log('close ' + hadError);
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [ECONNRESET, close true]
      - profiles: node20
        schedules: 6
        orders:
          - [ECONNRESET, close true]

  - name: peer-destroy-is-an-end
    rule: A peer that destroys its socket with nothing unread causes a plain end, not an error.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        for (const name of ['error', 'end']) client.on(name, () => console.log(name));
        client.on('close', (hadError) => {
          console.log('close ' + hadError);
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [end, close false]
      - profiles: node20
        schedules: 6
        orders:
          - [end, close false]

  - name: max-connections-drops
    rule: Beyond maxConnections a server emits drop in place of connection.
    unmodelled: true
    script: |
      const net = require('node:net');
      let first;
      const server = net.createServer(() => {
        console.log('connection');
        net
          .connect(server.address().port, '127.0.0.1')
          .on('close', () => first.end(() => server.close()));
      });
      server.maxConnections = 1;
      for (const name of ['drop', 'close']) server.on(name, () => console.log(name));
      server.listen(
        0,
        '127.0.0.1',
        () => (first = net.connect(server.address().port, '127.0.0.1')),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [connection, drop, close]
      - profiles: node20
        schedules: 6
        orders:
          - [connection, drop, close]

  - name: reconnect-after-close
    rule: A socket can connect again from its close event, and goes through its events anew.
    unmodelled: true
    script: |
      const net = require('node:net');
      const server = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        for (const name of ['connect', 'end', 'close']) client.on(name, () => console.log(name));
        client.once('close', () => {
          client.connect(server.address().port, '127.0.0.1');
          client.once('close', () => server.close());
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [connect, end, close, connect, end, close]
      - profiles: node20
        schedules: 6
        orders:
          - [connect, end, close, connect, end, close]

  - name: signal-destroys-socket
    rule: Aborting a connected socket's signal emits an AbortError and then close.
    unmodelled: true
    script: |
      const net = require('node:net');
      const controller = new AbortController();
      const server = net
        .createServer((socket) => socket.resume().write('a'))
        .listen(0, '127.0.0.1', () => {
          const client = net.connect({
            host: '127.0.0.1',
            port: server.address().port,
            signal: controller.signal,
          });
          client.on('error', (error) => console.log(error.name));
          for (const name of ['end', 'close']) client.on(name, () => console.log(name));
          client.on('data', () => {
            controller.abort();
            console.log('aborted');
            server.close();
          });
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [aborted, AbortError, close]
      - profiles: node20
        schedules: 6
        orders:
          - [aborted, AbortError, close]
