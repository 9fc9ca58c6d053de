// From node16.
// Listeners that come and go during a dispatch.
const target = new EventTarget();
const second = () => console.log('second');
target.addEventListener('a', () => {
  console.log('first');
  target.removeEventListener('a', second);
  target.addEventListener('a', () => console.log('added after the removal'));
});
target.addEventListener('a', second);
target.dispatchEvent(new Event('a'));

target.addEventListener('b', () => {
  target.addEventListener('b', () => console.log('added before the removal'));
  target.removeEventListener('b', second);
});
target.addEventListener('b', second);
target.dispatchEvent(new Event('b'));

target.addEventListener('c', (event) => event.stopImmediatePropagation());
target.addEventListener('c', () => console.log('passive'), { passive: true });
target.addEventListener('c', () => console.log('active'));
target.addEventListener('c', () => console.log('passive again'), { passive: true });
target.dispatchEvent(new Event('c'));
