// From node8.
const EventEmitter = require('events');
const emitter = new EventEmitter();
const log = (label) => (...args) => console.log(label, ...args);
emitter.on('removeListener', (name) => console.log('removed', name));
emitter.on('newListener', (name) => console.log('new', name));
const second = log('second');
emitter.on('a', () => { emitter.removeListener('a', second); emitter.on('a', log('late')); });
emitter.on('a', second);
emitter.prependOnceListener('a', log('once'));
console.log(emitter.emit('a', 1, 2), emitter.emit('b'), emitter.listenerCount('a'), emitter.eventNames());
emitter.emit('a');
emitter.removeAllListeners();
console.log(emitter.eventNames(), emitter.getMaxListeners());
try { emitter.emit('error', new Error('unheard')); } catch (error) { console.log(error.message); }
function Old() {}
Old.prototype = Object.create(EventEmitter.prototype);
const old = new Old();
old.once('x', function () { console.log(this === old, old.listeners('x').length); }).emit('x');
process.on('warning', (warning) => console.log(warning.name, warning.count));
for (let i = 0; i < 12; i++) old.on('many', () => {});
