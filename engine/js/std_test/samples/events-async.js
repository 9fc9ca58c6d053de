// From node16.
const { EventEmitter, on, once } = require('events');
const assert = require('assert');
const emitter = new EventEmitter({ captureRejections: true });
(async () => {
  for await (const [value] of on(emitter, 'data')) console.log('data', value);
})().catch((error) => console.log('ended by', error));
emitter.on('data', async (value) => { if (value === 2) throw 'captured'; });
emitter.emit('data', 1);
emitter.emit('data', 2);
const controller = new AbortController();
once(new EventEmitter(), 'never', { signal: controller.signal }).catch((error) => console.log(error.name, error.code));
once(controller.signal, 'abort').then(([event]) => console.log(event.type));
controller.abort();
assert.rejects(Promise.reject(new Error('x')), /x/).then(() => console.log('rejects'));
assert.rejects(async () => {}).catch((error) => console.log(error.message));
assert.doesNotReject(async () => {}).then(() => console.log('doesNotReject'));
let chain = Promise.resolve();
for (const job of [1, 2, 3, 4, 5, 6, 7]) chain = chain.then(() => console.log('job', job));
try { new EventEmitter().emit('error', { a: 1 }); } catch (error) { console.log(error.code, error.message); }
