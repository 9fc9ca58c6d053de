// From node20.
process.on('uncaughtException', (error) => console.log('uncaught', error));
const target = new EventTarget();
const removed = () => console.log('removed');
target.addEventListener('a', (event) => {
  console.log('first', event.type, event.target === target, event.eventPhase, event.detail);
  target.removeEventListener('a', removed);
  target.addEventListener('a', () => console.log('added by the first'), { once: true });
  Promise.resolve().then(() => console.log('job'));
  throw 'thrown';
}, { once: true });
target.addEventListener('a', removed);
target.addEventListener('a', { handleEvent: (event) => event.preventDefault() });
target.addEventListener('a', async () => { throw 'rejected'; }, { once: true });
console.log(target.dispatchEvent(new CustomEvent('a', { detail: 1, cancelable: true })), target.dispatchEvent(new Event('a')));
target.addEventListener('b', () => target.addEventListener('b', (event) => { console.log('added by the last'); event.stopImmediatePropagation(); }));
target.dispatchEvent(new Event('b'));
console.log('again');
target.dispatchEvent(new Event('b'));
target.addEventListener('c', () => { target.addEventListener('c', () => console.log('added by the only')); }, { once: true });
target.dispatchEvent(new Event('c'));
process.nextTick(() => console.log('tick'));

const controller = new AbortController();
const any = AbortSignal.any([controller.signal]);
any.onabort = () => console.log('any', any.reason.name);
controller.signal.onabort = (event) => console.log('abort', event.isTrusted);
target.addEventListener('d', removed, { signal: controller.signal });
controller.abort();
target.dispatchEvent(new Event('d'));
const { reason } = controller.signal;
console.log(controller, reason instanceof DOMException, reason instanceof Error, reason.code, String(reason));
try { AbortSignal.abort('why').throwIfAborted(); } catch (error) { console.log(error); }
AbortSignal.timeout(300).onabort = (event) => console.log(event.target.reason.name);
AbortSignal.timeout(100000).onabort = () => console.log('kept the loop alive');
setTimeout(() => {}, 600);
