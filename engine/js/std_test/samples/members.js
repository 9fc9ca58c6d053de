// From node8.
const has = (owner, names) => console.log('has', ...names.split(' ').filter((name) => name in owner));
has(require('events'), 'once on getEventListeners setMaxListeners addAbortListener getMaxListeners listenerCount');
has(require('util'), 'promisify callbackify formatWithOptions isDeepStrictEqual types stripVTControlCharacters aborted');
has(require('assert'), 'throws rejects doesNotReject match doesNotMatch');
has(global.AbortSignal || {}, 'abort timeout any');
