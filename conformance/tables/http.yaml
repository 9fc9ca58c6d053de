version: 1
topic: http
cases:
  - name: client-life-cycle
    rule: A request emits socket, finish and response, and closes once the response has been read.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => res.end('a')).listen(0, '127.0.0.1', () => {
        const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
        for (const name of ['socket', 'finish', 'response', 'close']) {
          req.on(name, () => console.log(name));
        }
        req.on('response', (res) => {
          for (const name of ['data', 'end']) res.on(name, () => console.log(name));
          res.on('end', () => server.close());
        });
        console.log('returned');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, socket, finish, response, data, end, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, socket, finish, response, data, end, close]

  - name: response-finish-then-close
    rule: A server's response emits finish after end has returned, and then close.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        for (const name of ['finish', 'close']) res.on(name, () => console.log(name));
        res.end('a');
        console.log('returned');
        server.close();
      });
      server.listen(0, '127.0.0.1', () =>
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, finish, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, finish, close]

  - name: request-closes-when-read
    rule: A server's request emits close once its body is read, before any response is sent.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        for (const name of ['data', 'end', 'close']) req.on(name, () => console.log(name));
        req.on('close', () => {
          console.log('responding');
          res.end();
          server.close();
        });
      });
      server.listen(0, '127.0.0.1', () => {
        http
          .request({ host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false })
          .end('a');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, end, close, responding]
      - profiles: node20
        schedules: 5
        orders:
          - [data, end, close, responding]

  - name: unread-request-ends-after-response
    rule: A request that nobody reads is drained when the response has finished, and only then ends.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        for (const name of ['end', 'close']) req.on(name, () => console.log('request ' + name));
        res.on('finish', () => console.log('response finish'));
        setImmediate(() => {
          console.log('responding');
          res.end();
          server.close();
        });
      });
      server.listen(0, '127.0.0.1', () =>
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [responding, response finish, request end, request close]
      - profiles: node20
        schedules: 5
        orders:
          - [responding, response finish, request end, request close]

  - name: body-waits-for-late-listener
    rule: A request's body is kept for a listener that is added in a later turn.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        setTimeout(() => {
          console.log('listening');
          req.on('data', (chunk) => console.log('data ' + chunk));
          req.on('end', () => {
            console.log('end');
            res.end();
            server.close();
          });
        }, 5);
      });
      server.listen(0, '127.0.0.1', () => {
        http
          .request({ host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false })
          .end('a');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [listening, data a, end]
      - profiles: node20
        schedules: 5
        orders:
          - [listening, data a, end]

  - name: both-bodies-stream
    rule: A server can answer a chunk of the request before the client has ended it.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http
        .createServer((req, res) => req.pipe(res))
        .listen(0, '127.0.0.1', () => {
          const req = http.request({
            host: '127.0.0.1',
            port: server.address().port,
            method: 'POST',
            agent: false,
          });
          req.write('a');
          req.on('response', (res) => {
            res.on('data', (chunk) => console.log('echo ' + chunk));
            res.once('data', () => req.end('b'));
            res.on('end', () => server.close(() => console.log('closed')));
          });
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [echo a, echo b, closed]
      - profiles: node20
        schedules: 5
        orders:
          - [echo a, echo b, closed]

  - name: flush-headers
    rule: flushHeaders lets the client see the response before there is any body.
    unmodelled: true
    script: |
      const http = require('node:http');
      let finish;
      const server = http.createServer((req, res) => {
        res.flushHeaders();
        finish = () => res.end('a');
      });
      server.listen(0, '127.0.0.1', () => {
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
          console.log('response, complete ' + res.complete);
          for (const name of ['data', 'end']) res.on(name, () => console.log(name));
          finish();
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["response, complete false", data, end]
      - profiles: node20
        schedules: 5
        orders:
          - ["response, complete false", data, end]

  - name: client-leaves-before-response
    rule: When the client leaves, the response emits close, and a later end brings no finish.
    unmodelled: true
    script: |
      const http = require('node:http');
      let client;
      const server = http.createServer((req, res) => {
        res.on('finish', () => console.log('finish'));
        res.on('close', () => {
          console.log('close, ended ' + res.writableEnded);
          setImmediate(() => res.end('a'));
          server.close();
        });
        client.destroy();
      });
      server.listen(0, '127.0.0.1', () => {
        client = http
          .get({ host: '127.0.0.1', port: server.address().port, agent: false })
          .on('error', () => {});
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["close, ended false"]
      - profiles: node20
        schedules: 5
        orders:
          - ["close, ended false"]

  - name: upload-cut-short
    rule: A cut upload emits aborted, closes the response, and then fails and closes the request.
    unmodelled: true
    script: |
      const http = require('node:http');
      let client;
      const server = http.createServer((req, res) => {
        for (const name of ['aborted', 'end', 'close']) {
          req.on(name, () => console.log('request ' + name));
        }
        res.on('close', () => console.log('response close'));
        req.on('error', (error) => console.log('request ' + error.code));
        req.once('data', () => client.destroy());
        server.close();
      });
      server.listen(0, '127.0.0.1', () => {
        client = http.request({
          host: '127.0.0.1',
          port: server.address().port,
          method: 'POST',
          agent: false,
        });
        client.on('error', () => {}).write('a');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [request aborted, response close, request ECONNRESET, request close]
      - profiles: node20
        schedules: 5
        orders:
          - [request aborted, response close, request ECONNRESET, request close]

  - name: hang-up-before-response
    rule: A server that hangs up without a response causes ECONNRESET and then close on the request.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req) => req.socket.destroy()).listen(0, '127.0.0.1', () => {
        const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
        req.on('error', (error) => console.log(error.code));
        for (const name of ['response', 'close']) req.on(name, () => console.log(name));
        req.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [ECONNRESET, close]
      - profiles: node20
        schedules: 5
        orders:
          - [ECONNRESET, close]

  - name: download-cut-short
    rule: A response that is cut short emits aborted, error and close, and no end; the request gets no error.
    unmodelled: true
    script: |
      const http = require('node:http');
      let cut;
      const server = http.createServer((req, res) => {
        res.write('a');
        cut = () => res.destroy();
      });
      server.listen(0, '127.0.0.1', () => {
        const req = http.get(
          { host: '127.0.0.1', port: server.address().port, agent: false },
          (res) => {
            for (const name of ['data', 'aborted', 'error', 'end', 'close']) {
              res.on(name, () => console.log(name));
            }
            res.once('data', cut);
            server.close();
          },
        );
        req.on('error', () => console.log('request error'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, aborted, error, close]
      - profiles: node20
        schedules: 5
        orders:
          - [data, aborted, error, close]

  - name: destroy-before-socket
    rule: A request that is destroyed before it has a socket still emits ECONNRESET and close.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer().listen(0, '127.0.0.1', () => {
        const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
        req.on('error', (error) => console.log(error.code));
        for (const name of ['socket', 'close']) req.on(name, () => console.log(name));
        req.on('close', () => server.close());
        req.destroy();
        console.log('returned');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, ECONNRESET, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, ECONNRESET, close]

  - name: signal-aborts-request
    rule: Aborting a request that waits for its response emits an AbortError and then close.
    unmodelled: true
    script: |
      const http = require('node:http');
      const controller = new AbortController();
      const server = http.createServer(() => {
        controller.abort();
        console.log('aborted');
        server.close();
      });
      server.listen(0, '127.0.0.1', () => {
        const req = http.get({
          host: '127.0.0.1',
          port: server.address().port,
          agent: false,
          signal: controller.signal,
        });
        req.on('error', (error) => console.log(error.name));
        req.on('close', () => console.log('close'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [aborted, AbortError, close]
      - profiles: node20
        schedules: 5
        orders:
          - [aborted, AbortError, close]

  - name: timeout-does-not-abort
    rule: A request's timeout is only an event, and the response can still come.
    unmodelled: true
    script: |
      const http = require('node:http');
      let req;
      const server = http.createServer((incoming, res) => {
        req.setTimeout(5, () => {
          console.log('timeout');
          res.end();
        });
      });
      server.listen(0, '127.0.0.1', () => {
        req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
          console.log('response ' + res.resume().statusCode);
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [timeout, response 200]
      - profiles: node20
        schedules: 5
        orders:
          - [timeout, response 200]

  - name: response-end-needs-a-reader
    rule: With a response listener, end does not come until the body is read.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => res.end('a')).listen(0, '127.0.0.1', () => {
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
          res.on('end', () => console.log('end'));
          setTimeout(() => {
            console.log('resuming');
            res.resume();
            server.close();
          }, 5);
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [resuming, end]
      - profiles: node20
        schedules: 5
        orders:
          - [resuming, end]

  - name: unheard-response-is-dropped
    rule: With no response listener, the body is thrown away and the request closes by itself.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => res.end('a')).listen(0, '127.0.0.1', () => {
        const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
        for (const name of ['finish', 'error', 'close']) req.on(name, () => console.log(name));
        req.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [finish, close]
      - profiles: node20
        schedules: 5
        orders:
          - [finish, close]

  - name: socket-is-free-after-end
    rule: A kept socket returns to its agent after the response's end event, and serves the next request.
    unmodelled: true
    script: |
      const http = require('node:http');
      const agent = new http.Agent({ keepAlive: true });
      const server = http.createServer((req, res) => res.end()).listen(0, '127.0.0.1', () => {
        const options = { host: '127.0.0.1', port: server.address().port, agent };
        http.get(options, (res) => res.resume().on('end', () => console.log('end')));
        agent.once('free', () => {
          console.log('free');
          const second = http.get(options, () => {
            console.log('reused ' + second.reusedSocket);
            agent.destroy();
            server.close();
          });
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end, free, reused true]
      - profiles: node20
        schedules: 5
        orders:
          - [end, free, reused true]

  - name: agent-queues-requests
    rule: With maxSockets 1, a second request gets its socket only after the first response has ended.
    unmodelled: true
    script: |
      const http = require('node:http');
      const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
      const server = http.createServer((req, res) => res.end()).listen(0, '127.0.0.1', () => {
        for (const label of ['a', 'b']) {
          const req = http.get({ host: '127.0.0.1', port: server.address().port, agent }, (res) => {
            res.resume().on('end', () => {
              console.log(label + ' end');
              if (label === 'a') return;
              server.close();
              server.closeAllConnections();
            });
          });
          req.on('socket', () => console.log(label + ' socket'));
        }
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [a socket, a end, b socket, b end]
      - profiles: node20
        schedules: 5
        orders:
          - [a socket, a end, b socket, b end]

  - name: pipelined-responses-keep-order
    rule: Responses to pipelined requests finish in the order of the requests, whichever is ended first.
    unmodelled: true
    script: |
      const http = require('node:http');
      const net = require('node:net');
      const waiting = [];
      const server = http.createServer((req, res) => {
        console.log('request ' + req.url);
        res.on('finish', () => console.log('finish ' + req.url));
        if (waiting.unshift(res) < 2) return;
        for (const each of waiting) each.end();
        res.on('finish', () => server.close());
      });
      server.listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1').resume();
        client.write(
          'GET /a HTTP/1.1\r\nHost: x\r\n\r\nGET /b HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n',
        );
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [request /a, request /b, finish /a, finish /b]
      - profiles: node20
        schedules: 5
        orders:
          - [request /a, request /b, finish /a, finish /b]

  - name: expect-continue
    rule: With a checkContinue listener, request is not emitted, and the client's continue comes before its response.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer(() => console.log('request'));
      server.on('checkContinue', (req, res) => {
        console.log('checkContinue');
        res.writeContinue();
        req.resume().on('end', () => res.end());
      });
      server.listen(0, '127.0.0.1', () => {
        const headers = { expect: '100-continue' };
        const req = http.request({
          host: '127.0.0.1',
          port: server.address().port,
          method: 'POST',
          headers,
          agent: false,
        });
        for (const name of ['continue', 'response']) req.on(name, () => console.log(name));
        req.on('continue', () => req.end('a'));
        req.on('response', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [checkContinue, continue, response]
      - profiles: node20
        schedules: 5
        orders:
          - [checkContinue, continue, response]

  - name: information-before-response
    rule: An interim status is emitted as information, before the response.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        res.writeProcessing();
        res.end();
      });
      server.listen(0, '127.0.0.1', () => {
        const req = http.get(
          { host: '127.0.0.1', port: server.address().port, agent: false },
          (res) => {
            console.log('response ' + res.resume().statusCode);
            server.close();
          },
        );
        req.on('information', (info) => console.log('information ' + info.statusCode));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [information 102, response 200]
      - profiles: node20
        schedules: 5
        orders:
          - [information 102, response 200]

  - name: upgrade-replaces-response
    rule: An upgrade takes the place of request and response, and the client's request closes right after it.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer(() => console.log('request'));
      server.on('upgrade', (req, socket) => {
        console.log('server upgrade');
        socket.end(
          'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n',
        );
        server.close();
      });
      server.listen(0, '127.0.0.1', () => {
        const headers = { connection: 'upgrade', upgrade: 'echo' };
        const req = http.get({
          host: '127.0.0.1',
          port: server.address().port,
          headers,
          agent: false,
        });
        for (const name of ['response', 'upgrade', 'close']) req.on(name, () => console.log(name));
        req.on('upgrade', (res, socket) => socket.end());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [server upgrade, upgrade, close]
      - profiles: node20
        schedules: 5
        orders:
          - [server upgrade, upgrade, close]

  - name: bad-request-is-client-error
    rule: Bytes that are not HTTP cause connection and clientError, and no request.
    unmodelled: true
    script: |
      const http = require('node:http');
      const net = require('node:net');
      const server = http.createServer();
      for (const name of ['connection', 'request']) server.on(name, () => console.log(name));
      server.on('clientError', (error, socket) => {
        console.log('clientError ' + error.code);
        socket.destroy();
        server.close();
      });
      server.listen(0, '127.0.0.1', () =>
        net
          .connect(server.address().port, '127.0.0.1')
          .on('error', () => {})
          .write('?\r\n\r\n'),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [connection, clientError HPE_INVALID_METHOD]
      - profiles: node20
        schedules: 5
        orders:
          - [connection, clientError HPE_INVALID_METHOD]

  - name: bad-response-is-request-error
    rule: An answer that is not HTTP fails the request with a parse error, and then closes it.
    unmodelled: true
    script: |
      const http = require('node:http');
      const net = require('node:net');
      const server = net.createServer((socket) =>
        socket.once('data', () => socket.end('?\r\n\r\n')),
      );
      server.listen(0, '127.0.0.1', () => {
        const req = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
        req.on('error', (error) => console.log(error.code));
        for (const name of ['response', 'close']) req.on(name, () => console.log(name));
        req.on('close', () => server.close());
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [HPE_INVALID_CONSTANT, close]
      - profiles: node20
        schedules: 5
        orders:
          - [HPE_INVALID_CONSTANT, close]

  - name: trailers-arrive-by-end
    rule: Trailers are missing while the body still comes, and are there at end.
    unmodelled: true
    script: |
      const http = require('node:http');
      let finish;
      const server = http.createServer((req, res) => {
        res.write('a');
        res.addTrailers({ sum: '1' });
        finish = () => res.end();
      });
      server.listen(0, '127.0.0.1', () => {
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
          for (const name of ['data', 'end'])
            res.on(name, () => console.log(name + ' ' + res.trailers.sum));
          res.once('data', finish);
          server.close();
        });
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data undefined, end 1]
      - profiles: node20
        schedules: 5
        orders:
          - [data undefined, end 1]

  - name: head-ends-without-data
    rule: The response to HEAD ends with no data, though it announces a length and the server writes a body.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => res.setHeader('content-length', 1).end('a'));
      server.listen(0, '127.0.0.1', () => {
        http.get(
          { host: '127.0.0.1', port: server.address().port, method: 'HEAD', agent: false },
          (res) => {
            for (const name of ['data', 'end', 'close']) res.on(name, () => console.log(name));
            server.close();
          },
        );
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [end, close]
      - profiles: node20
        schedules: 5
        orders:
          - [end, close]

  - name: close-lets-request-finish
    rule: A server that is closed during a request still answers it, and calls back afterwards.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        server.close(() => console.log('server close'));
        res.on('finish', () => console.log('finish'));
        setTimeout(() => res.end(), 5);
      });
      server.listen(0, '127.0.0.1', () =>
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [finish, server close]
      - profiles: node20
        schedules: 5
        orders:
          - [finish, server close]

  - name: close-ends-idle-connections
    rule: From Node 19, close ends an idle keep-alive connection at once.
    unmodelled: true
    script: |
      const http = require('node:http');
      const agent = new http.Agent({ keepAlive: true });
      let accepted;
      const server = http.createServer((req, res) => {
        accepted = req.socket;
        res.end();
      });
      server.listen(0, '127.0.0.1', () =>
        http.get({ host: '127.0.0.1', port: server.address().port, agent }),
      );
      agent.once('free', () => {
        server.close(() => console.log('server close'));
        console.log('destroyed ' + accepted.destroyed);
      });
    expect:
      - profiles: node20
        schedules: 5
        orders:
          - [destroyed true, server close]
      - profiles: node22..
        schedules: 1
        orders:
          - [destroyed true, server close]

  - name: close-all-connections
    rule: closeAllConnections cuts a request that is being served, so its response closes with no finish.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        for (const name of ['finish', 'close']) res.on(name, () => console.log(name));
        setImmediate(() => {
          server.close();
          server.closeAllConnections();
          console.log('returned');
        });
      });
      server.listen(0, '127.0.0.1', () => {
        http
          .get({ host: '127.0.0.1', port: server.address().port, agent: false })
          .on('error', () => {});
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, close]

  - name: response-write-after-end
    rule: A write to a response that has ended fails in a tick, through its callback and then an error event.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        res.on('error', () => console.log('error'));
        res.end('a');
        res.write('b', (error) => console.log(error.code));
        console.log('returned');
        server.close();
      });
      server.listen(0, '127.0.0.1', () =>
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, ERR_STREAM_WRITE_AFTER_END, error]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, ERR_STREAM_WRITE_AFTER_END, error]

  - name: response-drain
    rule: A large write to a response returns false, and drain comes before finish.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        console.log('gave ' + res.write(Buffer.alloc(1 << 20)));
        res.once('drain', () => {
          console.log('drain');
          res.end();
        });
        res.on('finish', () => console.log('finish'));
        res.on('finish', () => server.close());
      });
      server.listen(0, '127.0.0.1', () =>
        http.get({ host: '127.0.0.1', port: server.address().port, agent: false }),
      );
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [gave false, drain, finish]
      - profiles: node20
        schedules: 5
        orders:
          - [gave false, drain, finish]

  - name: handler-throw-is-uncaught
    rule: A throw in a request listener is an uncaught exception, not an error of the server or a status 500.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer(() => {
        throw new Error('thrown');
      });
      for (const name of ['error', 'clientError']) server.on(name, () => console.log(name));
      process.on('uncaughtException', (error) => {
        console.log('uncaught ' + error.message);
        server.close();
        server.closeAllConnections();
      });
      server.listen(0, '127.0.0.1', () => {
        http
          .get({ host: '127.0.0.1', port: server.address().port, agent: false }, () =>
            console.log('response'),
          )
          .on('error', () => {});
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [uncaught thrown]
      - profiles: node20
        schedules: 5
        orders:
          - [uncaught thrown]
