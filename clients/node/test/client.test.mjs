import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import * as grpc from '@grpc/grpc-js';
import { TickwiseError, connect, readScript } from 'tickwise';

import { serve } from './support.mjs';

const RACE = `setTimeout(() => console.log('timeout'));
  setImmediate(() => console.log('immediate'));`;

const client = await connect();
const folder = mkdtempSync(join(tmpdir(), 'tickwise-test-'));
after(() => client.close());
after(() => rmSync(folder, { recursive: true }));

test('require and import give the same classes', () => {
  assert.equal(createRequire(import.meta.url)('tickwise').TickwiseError, TickwiseError);
});

test('run reads a script of several files', async () => {
  writeFileSync(join(folder, 'main.js'), "console.log(require('./lib'), process.argv[2]);");
  writeFileSync(join(folder, 'lib.js'), "\ufeffmodule.exports = 'é';\r\n");
  const script = readScript(join(folder, 'main.js'), [join(folder, 'lib.js')]);

  assert.deepEqual((await client.run({ ...script, argv: ['x'] })).lines, ['é x']);
});

test('a program file is read as the command line reads it', async () => {
  for (const name of ['interval.json', 'phases.yaml', 'race.txtpb']) {
    const url = new URL(`../../../examples/${name}`, import.meta.url);
    const printed = String(execFileSync('tickwise', ['run', fileURLToPath(url)]));
    assert.ok(printed);
    assert.equal((await client.run(url)).stdout, printed);
    assert.throws(() => readScript(url), /is a program/);
  }
});

test('a run that is cut short rejects with its output', async () => {
  const error = await client
    .run("console.log('before'); require('net').connect(1);")
    .catch((e) => e);
  assert.match(error.message, /net/);
  assert.deepEqual(error.partial.lines, ['before']);
});

test('a URL brings its packages', async () => {
  for (const name of ['lib', 'node_modules']) mkdirSync(`${folder}/${name}`);
  writeFileSync(`${folder}/lib/index.js`, "module.exports = 'linked';");
  symlinkSync('../lib', `${folder}/node_modules/lib`);
  writeFileSync(`${folder}/main.ts`, "console.log(require('lib') as string);");
  assert.deepEqual((await client.run(new URL(`file://${folder}/main.ts`))).lines, ['linked']);
});

test('each explored order is replayed by its witness', async () => {
  const { complete, orders } = await client.explore(RACE);

  assert.ok(complete);
  assert.deepEqual(orders.map(({ lines }) => lines[0]).sort(), ['immediate', 'timeout']);
  for (const { witness, lines } of orders) {
    assert.deepEqual((await client.run(RACE, { witness })).lines, lines);
  }
});

test('check takes output as it was saved', async () => {
  assert.equal((await client.check(RACE, '\ufefftimeout\r\nimmediate')).verdict, 'possible');
  const { verdict, possibleNextLines } = await client.check(RACE, ['timeout', 'timeout']);
  assert.deepEqual([verdict, possibleNextLines], ['impossible', ['immediate']]);
});

test('check finds the carriage returns that a script prints', async () => {
  assert.equal((await client.check("console.log('a\\r')", 'a\r\n')).verdict, 'possible');
  assert.equal((await client.check("console.log('a\\rb')", 'a\rb\r\n')).verdict, 'possible');
});

test('a character that is written in two pieces is whole', async () => {
  const { stdout } = await client.run(`const euro = Buffer.from('€');
    process.stdout.write(euro.slice(0, 1));
    console.error('between');
    process.stdout.write(euro.slice(1));`);
  assert.equal(stdout, '€');
});

test('the assertion passes nothing but one sure order', async () => {
  for (const [script, message] of [
    [RACE, /2 orders are possible.*timeout\n +immediate/s],
    ["if (Math.random() > 2) console.log('never');", /cannot be ruled out/],
    ['throw new Error();', /exit code 1, not 0/],
  ]) {
    await assert.rejects(client.assertSingleOrder(script), { name: 'AssertionError', message });
  }
});

test('prove gives a counterexample that replays', async () => {
  const racy = 'let ok; setImmediate(() => (ok = true)); setTimeout(() => { if (!ok) throw 1; });';
  const { verdict, tests } = await client.prove(racy);
  assert.deepEqual([verdict, (await client.prove(RACE)).verdict], ['refuted', 'proved']);
  assert.equal((await client.run(racy, { witness: tests[0].counterexample.witness })).exitCode, 1);
});

test('clock values can be ignored', async () => {
  const script = "globalThis.stamp = Date.now(); console.log('stamped');";
  const lines = await client.assertSingleOrder(script, { ignoreClockValues: true });
  assert.deepEqual(lines, ['stamped']);
});

test("errors have the server's message, and misspelt keys are refused", async () => {
  const invalid = { name: 'TickwiseError', code: 'INVALID_ARGUMENT', message: /node7/ };
  await assert.rejects(client.run('', { profile: 'node7' }), invalid);
  await assert.rejects(client.openLoop('gone').run(), { code: 'NOT_FOUND' });
  await assert.rejects(client.explore('', { maxOrder: 1 }), /maxOrder/);
  await assert.rejects(client.run({ main: [{ setTimout: {} }] }), /setTimout/);
});

test('without tickwise on PATH, connect says so', async (t) => {
  t.mock.property(process, 'env', { PATH: folder });
  await assert.rejects(connect(), { code: 'UNAVAILABLE', message: /not on PATH/ });
});

test('a retry keeps its request id, routing key and deadline', async (t) => {
  const calls = [];
  const server = new grpc.Server();
  const same = (bytes) => bytes;
  const schedule = (call, reply) => {
    const [requestId] = /[\da-f-]{36}/.exec(call.request);
    calls.push([
      requestId,
      ...call.metadata.get('tickwise-routing-key'),
      call.getDeadline() < Infinity,
    ]);
    reply(calls.length === 1 ? { code: grpc.status.UNAVAILABLE } : null, Buffer.alloc(0));
  };
  server.register('/tickwise.v1.LoopService/Schedule', schedule, same, same, 'unary');
  const bind = promisify(server.bindAsync.bind(server));
  const port = await bind('127.0.0.1:0', grpc.ServerCredentials.createInsecure());
  t.after(() => server.forceShutdown());
  await using fake = await connect(`127.0.0.1:${port}`);

  const loop = fake.openLoop('key.secret');
  loop.log('once');
  await loop.flush();

  const first = [calls[0][0], 'key', true];
  assert.deepEqual(calls, [first, first]);
});

async function serveSecurely(t) {
  const certificateFile = join(process.env.TICKWISE_TEST_FOLDER, 'certificate.pem');
  const keyFile = join(process.env.TICKWISE_TEST_FOLDER, 'key.pem');
  const token = '0123456789abcdef0123';
  writeFileSync(join(folder, 'tokens'), `tester ${token}\n`);
  const listening = await serve(
    t,
    ...['--tls-cert', certificateFile, '--tls-key', keyFile],
    ...['--tls-client-ca', certificateFile, '--token-file', join(folder, 'tokens')],
  );
  return { listening, certificateFile, keyFile, token };
}

test('mutual TLS and tokens', async (t) => {
  const { listening, certificateFile, keyFile, token } = await serveSecurely(t);
  // TLS in Node takes a host name, not an address.
  const address = listening.replace('127.0.0.1', 'localhost');
  const anonymous = { address, caFile: certificateFile, token };
  const good = { ...anonymous, certificateFile, keyFile };

  await using secure = await connect(good);
  const loop = await secure.createLoop();
  loop.setImmediate(() => loop.log('secure'));
  assert.deepEqual((await loop.run()).lines, ['secure']);
  for (const [options, code] of [
    [{ ...good, token: 'wrong' }, 'UNAUTHENTICATED'],
    [anonymous, 'UNAVAILABLE'],
  ]) {
    await using refused = await connect(options);
    await assert.rejects(refused.listProfiles(), { code });
  }
});

test('the address, token and TLS come from the environment', async (t) => {
  const { listening, certificateFile, keyFile, token } = await serveSecurely(t);
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  t.after(() => proxy.close());
  await once(proxy, 'listening');
  const before = process.env;
  t.after(() => (process.env = before));
  process.env = {
    ...before,
    http_proxy: `http://127.0.0.1:${proxy.address().port}`,
    no_proxy: '',
    TICKWISE_TOKEN: token,
    TICKWISE_TLS_CA: certificateFile,
    TICKWISE_CLIENT_CERT: certificateFile,
    TICKWISE_CLIENT_KEY: keyFile,
    TICKWISE_TOKEN_FILE: 'for a server',
  };
  await using own = await connect();
  assert.ok(await own.listProfiles());

  process.env.TICKWISE_SERVER = listening.replace('127.0.0.1', 'localhost');
  await using remote = await connect();
  assert.ok(await remote.listProfiles());
  for (const [options, message] of [
    [{ token: 'wrong' }, /not valid/],
    [{ tls: false }, /with TLS/],
  ]) {
    await using refused = await connect(options);
    await assert.rejects(refused.listProfiles(), { message });
  }
  await assert.rejects(connect({ token: `tester ${token}` }), /server's token file/);
});
