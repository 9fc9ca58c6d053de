version: 1
topic: fetch
cases:
  - name: resolves-at-headers
    rule: fetch is fulfilled by the headers, and text waits for the end of the body.
    unmodelled: true
    script: |
      const http = require('node:http');
      let finish;
      const server = http.createServer((req, res) => {
        res.setHeader('connection', 'close').flushHeaders();
        finish = () => (console.log('server ends'), res.end('a'));
      });
      server.listen(0, '127.0.0.1', async () => {
        const response = await fetch(`http://127.0.0.1:${server.address().port}/`);
        console.log('status ' + response.status);
        setImmediate(finish);
        console.log('text ' + (await response.text()));
        server.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [status 200, server ends, text a]
      - profiles: node20
        schedules: 5
        orders:
          - [status 200, server ends, text a]

  - name: body-streams
    rule: Each chunk of a response can be read before the server has written the next.
    unmodelled: true
    script: |
      const http = require('node:http');
      let res;
      const server = http.createServer((req, response) => {
        res = response.setHeader('connection', 'close');
        res.write('a');
      });
      server.listen(0, '127.0.0.1', async () => {
        for await (const chunk of (await fetch(`http://127.0.0.1:${server.address().port}/`))
          .body) {
          console.log('chunk ' + Buffer.from(chunk));
          if (!res.writableEnded) res.end('b');
        }
        console.log('done');
        server.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [chunk a, chunk b, done]
      - profiles: node20
        schedules: 5
        orders:
          - [chunk a, chunk b, done]

  - name: aborted-before-call
    rule: fetch with an aborted signal is rejected before any immediate, and connects to nothing.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer().listen(0, '127.0.0.1', () => {
        setImmediate(() => {
          console.log('immediate');
          server.close();
        });
        fetch(`http://127.0.0.1:${server.address().port}/`, { signal: AbortSignal.abort() }).catch(
          (error) => console.log(error.name),
        );
        console.log('returned');
      });
      server.on('connection', () => console.log('connection'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, AbortError, immediate]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, AbortError, immediate]

  - name: abort-while-waiting
    rule: Aborting a fetch that waits for headers rejects it with the reason, and then the server sees the close.
    unmodelled: true
    script: |
      const http = require('node:http');
      const controller = new AbortController();
      const server = http.createServer((req, res) => {
        res.on('close', () => {
          console.log('server saw close');
          server.close();
          server.closeAllConnections();
        });
        controller.abort(new Error('why'));
        console.log('aborted');
      });
      server.listen(0, '127.0.0.1', () => {
        fetch(`http://127.0.0.1:${server.address().port}/`, { signal: controller.signal }).catch(
          (error) => console.log(error.message),
        );
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [aborted, why, server saw close]
      - profiles: node20
        schedules: 5
        orders:
          - [aborted, why, server saw close]

  - name: abort-during-body
    rule: Aborting after the headers rejects the read that waits for the body.
    unmodelled: true
    script: |
      const http = require('node:http');
      const controller = new AbortController();
      const server = http
        .createServer((req, res) => res.flushHeaders())
        .listen(0, '127.0.0.1', async () => {
          const response = await fetch(`http://127.0.0.1:${server.address().port}/`, {
            signal: controller.signal,
          });
          const read = response.body.getReader().read();
          controller.abort();
          console.log('aborted');
          await read.catch((error) => console.log(error.name));
          server.close();
          server.closeAllConnections();
        });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [aborted, AbortError]
      - profiles: node20
        schedules: 5
        orders:
          - [aborted, AbortError]

  - name: cancel-closes-connection
    rule: Cancelling a body that was never read closes the connection, with no finish on the server.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        for (const name of ['finish', 'close']) res.on(name, () => console.log('server ' + name));
        res.on('close', () => {
          server.close();
          server.closeAllConnections();
        });
        res.write('a');
      });
      server.listen(0, '127.0.0.1', async () => {
        const response = await fetch(`http://127.0.0.1:${server.address().port}/`);
        console.log('cancelling');
        await response.body.cancel();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [cancelling, server close]
      - profiles: node20
        schedules: 5
        orders:
          - [cancelling, server close]

  - name: hang-up-rejects-fetch
    rule: A server that hangs up before its headers rejects fetch with a TypeError, and is not asked again.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req) => {
        console.log('request');
        req.socket.destroy();
      });
      server.listen(0, '127.0.0.1', async () => {
        await fetch(`http://127.0.0.1:${server.address().port}/`).catch((error) =>
          console.log(error.name),
        );
        server.close();
        server.closeAllConnections();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [request, TypeError]
      - profiles: node20
        schedules: 5
        orders:
          - [request, TypeError]

  - name: cut-body-rejects-text
    rule: A connection that is cut during the body leaves fetch fulfilled, and rejects text.
    unmodelled: true
    script: |
      const http = require('node:http');
      let cut;
      const server = http.createServer((req, res) => {
        res.write('a');
        cut = () => res.destroy();
      });
      server.listen(0, '127.0.0.1', async () => {
        const response = await fetch(`http://127.0.0.1:${server.address().port}/`);
        console.log('status ' + response.status);
        cut();
        await response.text().catch((error) => console.log(error.name));
        server.close();
        server.closeAllConnections();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [status 200, TypeError]
      - profiles: node20
        schedules: 5
        orders:
          - [status 200, TypeError]

  - name: redirect-before-resolve
    rule: fetch follows a redirect before it is fulfilled.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer((req, res) => {
        console.log('request ' + req.url);
        res
          .writeHead(req.url === '/' ? 302 : 200, { location: '/next', connection: 'close' })
          .end();
      });
      server.listen(0, '127.0.0.1', async () => {
        console.log(
          'redirected ' + (await fetch(`http://127.0.0.1:${server.address().port}/`)).redirected,
        );
        server.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [request /, request /next, redirected true]
      - profiles: node20
        schedules: 5
        orders:
          - [request /, request /next, redirected true]

  - name: fetches-do-not-queue
    rule: A second fetch to one server is sent, and can finish, while the first still waits.
    unmodelled: true
    script: |
      const http = require('node:http');
      const server = http.createServer(async (req, res) => {
        res.setHeader('connection', 'close');
        if (req.method === 'HEAD') return res.end();
        await fetch(`http://127.0.0.1:${server.address().port}/`, { method: 'HEAD' });
        console.log('second');
        res.end();
      });
      server.listen(0, '127.0.0.1', async () => {
        await fetch(`http://127.0.0.1:${server.address().port}/`);
        console.log('first');
        server.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [second, first]
      - profiles: node20
        schedules: 5
        orders:
          - [second, first]

  - name: upload-streams
    rule: A streamed request body reaches the server before the stream is closed.
    unmodelled: true
    script: |
      const http = require('node:http');
      let source;
      const body = new ReadableStream({ start: (controller) => (source = controller) });
      const server = http.createServer((req, res) => {
        for (const name of ['data', 'end']) req.on(name, () => console.log(name));
        req.once('data', () => source.close());
        req.on('end', () => res.setHeader('connection', 'close').end());
      });
      server.listen(0, '127.0.0.1', async () => {
        source.enqueue(new Uint8Array(1));
        await fetch(`http://127.0.0.1:${server.address().port}/`, {
          method: 'POST',
          body,
          duplex: 'half',
        });
        console.log('response');
        server.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, end, response]
      - profiles: node20
        schedules: 5
        orders:
          - [data, end, response]

  - name: bad-url-is-a-rejection
    rule: A URL that cannot be parsed rejects fetch before any immediate, and throws nothing.
    unmodelled: true
    script: |
      setImmediate(() => console.log('immediate'));
      fetch('not a url').catch((error) => console.log(error.name));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, TypeError, immediate]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, TypeError, immediate]

  - name: body-is-used-at-once
    rule: bodyUsed is true as soon as text is called, and a second read is rejected.
    unmodelled: true
    script: |
      const response = new Response(new ReadableStream());
      response.text();
      console.log('used ' + response.bodyUsed);
      response.text().catch((error) => console.log(error.name));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [used true, TypeError]
      - profiles: node20
        schedules: 5
        orders:
          - [used true, TypeError]

  - name: text-waits-for-close
    rule: text of a streamed body waits for the stream to close.
    unmodelled: true
    script: |
      let source;
      const body = new ReadableStream({ start: (controller) => (source = controller) });
      new Response(body).text().then((text) => console.log('text ' + text));
      source.enqueue(new TextEncoder().encode('a'));
      setImmediate(() => {
        console.log('closing');
        source.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [closing, text a]
      - profiles: node20
        schedules: 5
        orders:
          - [closing, text a]

  - name: clone-reads-alone
    rule: A clone's body can be read to its end before the original is touched.
    unmodelled: true
    script: |
      const response = new Response('a');
      (async () => {
        console.log('clone ' + (await response.clone().text()));
        console.log('used ' + response.bodyUsed);
        console.log('original ' + (await response.text()));
      })();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [clone a, used false, original a]
      - profiles: node20
        schedules: 5
        orders:
          - [clone a, used false, original a]

  - name: request-signal-follows
    rule: A Request has a signal of its own, which is aborted inside the abort of the one it was given.
    unmodelled: true
    script: |
      const controller = new AbortController();
      const request = new Request('data:,a', { signal: controller.signal });
      request.signal.addEventListener('abort', () =>
        console.log('own ' + (request.signal !== controller.signal)),
      );
      controller.abort();
      console.log('returned ' + request.signal.aborted);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [own true, returned true]
      - profiles: node20
        schedules: 5
        orders:
          - [own true, returned true]
