const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { tmpdir } = require('node:os');
const { setTimeout: sleep } = require('node:timers/promises');
const { afterEach, beforeEach, describe, expect, test } = require('@jest/globals');

describe('files', () => {
  let folder;
  beforeEach(() => void (folder = fs.mkdtempSync(`${tmpdir()}/sample-`)));
  afterEach(() => fs.rmSync(folder, { recursive: true }));

  // A sleep of 25 ms stands in for an `await`. A pause after the open delays the write too.
  test('settings are saved', async () => {
    // Delay "settings are saved": pool or after, 25 ms
    const saving = fs.promises.writeFile(`${folder}/settings`, 'dark');
    await sleep(25);
    const size = fs.statSync(`${folder}/settings`, { throwIfNoEntry: false })?.size;
    await saving;
    expect(size).toBe(4);
  });

  test('settings are saved, fixed', async () => {
    await fs.promises.writeFile(`${folder}/settings`, 'dark');
    expect(fs.statSync(`${folder}/settings`).size).toBe(4);
  });
});

describe('http', () => {
  let server;
  let received;
  const onRequest = (request, response) => {
    received.push(request.url);
    response.end();
  };
  const ping = () => ({ host: '127.0.0.1', port: server.address().port, path: '/ping' });

  beforeEach(() => {
    received = [];
    // Delay "ping is received": ready, 45 ms
    server = http.createServer(onRequest).listen(0, '127.0.0.1');
    return once(server, 'listening');
  });
  afterEach(() => void server.close());

  // Connecting and sending have 45 ms, at either end.
  test('ping is received', async () => {
    // Delay "ping is received": ready, 45 ms
    const answered = once(http.get({ ...ping(), agent: false }), 'response');
    await sleep(45);
    const seen = [...received];
    (await answered)[0].resume();
    expect(seen).toEqual(['/ping']);
  });

  test('ping is received, fixed', async () => {
    const [response] = await once(http.get({ ...ping(), agent: false }), 'response');
    response.resume();
    expect(received).toEqual(['/ping']);
  });
});
