// From node10.
const EventEmitter = require('events');
const emitter = new EventEmitter();
EventEmitter.once(emitter, 'a').then((args) => console.log('once', args));
EventEmitter.once(emitter, 'b').catch((error) => console.log('failed', error, emitter.eventNames()));
emitter.emit('a', 1, 2);
emitter.emit('error', 'boom');
let chain = Promise.resolve();
for (const job of [1, 2, 3, 4, 5]) chain = chain.then(() => console.log('job', job));
