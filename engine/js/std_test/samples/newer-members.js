// From node8.
const paths = `URLSearchParams MessageEvent Blob BroadcastChannel FormData Headers ReadableStream Request
  Response TransformStream WritableStream File PerformanceObserver crypto WebSocket Symbol.asyncDispose
  Array.prototype.with Map.groupBy Map.prototype.getOrInsert Set.prototype.union Set.prototype.isSubsetOf
  Error.isError Math.f16round Math.sumPrecise RegExp.escape`.split(/\s+/);
const exists = (path) => path.split('.').reduce((owner, key) => owner[key], global) !== undefined;
console.log('lacks:', paths.filter((path) => !exists(path)).join(' '));
