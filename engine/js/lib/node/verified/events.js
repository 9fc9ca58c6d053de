// The verified members of emitters, event targets, signals and ports.
'use strict';

const LISTEN = '(eventName, function)';
const TAG = { '[Symbol.toStringTag]': 'read' };
const PORT_LISTEN = '(portEvent, function)';

const members = {
  EventEmitter: {
    EventEmitter: 'new (emitterOptions) since 12; read',
    addAbortListener: '(signal, callback)',
    captureRejectionSymbol: 'read',
    captureRejections: 'write: boolean',
    defaultMaxListeners: 'write: count',
    errorMonitor: 'read',
    getEventListeners: '(emitter, eventName); (target, string) since 16',
    getMaxListeners: '(emitter)',
    listenerCount: '(emitter, eventName)',
    on: '(emitter, eventName); (emitter, eventName, waitOptions) since 16',
    once: '(emitter, eventName); (emitter|target, eventName, waitOptions?) since 16',
    setMaxListeners: '(count, ...emitter)',
  },
  'EventEmitter#': {
    _events: 'read',
    _eventsCount: 'read',
    _maxListeners: 'read',
    addListener: LISTEN,
    emit: '(eventName, ...any)',
    eventNames: '()',
    getMaxListeners: '()',
    listenerCount: '(eventName); (eventName, function) since 20',
    listeners: '(eventName)',
    off: LISTEN,
    on: LISTEN,
    once: LISTEN,
    prependListener: LISTEN,
    prependOnceListener: LISTEN,
    rawListeners: '(eventName)',
    removeAllListeners: '(); (eventName)',
    removeListener: LISTEN,
    setMaxListeners: '(count|infinity)',
  },

  Event: { AT_TARGET: 'read', BUBBLING_PHASE: 'read', CAPTURING_PHASE: 'read', NONE: 'read' },
  'Event#': {
    ...TAG,
    bubbles: 'read',
    cancelBubble: 'read; since 20',
    cancelable: 'read',
    composed: 'read',
    composedPath: '()',
    currentTarget: 'read',
    defaultPrevented: 'read',
    eventPhase: 'read',
    isTrusted: 'read',
    preventDefault: '()',
    srcElement: 'read',
    stopImmediatePropagation: '()',
    stopPropagation: '()',
    target: 'read',
    timeStamp: 'read',
    type: 'read',
  },
  'CustomEvent#': { ...TAG, detail: 'read' },
  'EventTarget#': {
    ...TAG,
    addEventListener: '(string, function|handler, boolean|listenerOptions?)',
    dispatchEvent: '(event)',
    removeEventListener: '(string, function|handler, listenerOptions?)',
  },

  'AbortController#': { ...TAG, abort: '(any?)', signal: 'read' },
  AbortSignal: { abort: '(any?)', any: '(signals)', timeout: '(count)' },
  'AbortSignal#': {
    ...TAG,
    aborted: 'read',
    onabort: 'write: function|null',
    reason: 'read',
    throwIfAborted: '()',
  },
  DOMException: { ABORT_ERR: 'read', TIMEOUT_ERR: 'read' },
  'DOMException#': { ...TAG, code: 'read', message: 'read', name: 'read' },

  worker_threads: {
    MessageChannel: 'new ()',
    MessagePort: 'read',
    isMainThread: 'read',
    parentPort: 'read',
    threadId: 'read',
    workerData: 'read',
  },
  'MessageChannel#': { port1: 'read', port2: 'read' },
  'MessagePort#': {
    addEventListener: '(portEvent, function|handler, listenerOptions?)',
    addListener: PORT_LISTEN,
    close: '(callback?)',
    dispatchEvent: '',
    hasRef: '()',
    listenerCount: '(portEvent)',
    off: PORT_LISTEN,
    on: PORT_LISTEN,
    once: PORT_LISTEN,
    onmessage: 'write: function|null',
    onmessageerror: 'write: function|null; since 16',
    postMessage: '(any)',
    ref: '()',
    removeEventListener: '(portEvent, function|handler, listenerOptions?)',
    removeListener: PORT_LISTEN,
    start: '()',
    unref: '()',
  },
  'MessageEvent#': { data: 'read', ports: 'read', isTrusted: '' },
};

const options = {
  emitterOptions: { captureRejections: 'boolean' },
  eventInit: { bubbles: 'boolean', cancelable: 'boolean', composed: 'boolean', detail: 'any' },
  listenerOptions: { capture: 'boolean', once: 'boolean', passive: 'boolean', signal: 'signal' },
};

module.exports = { members, options };
