// What a script can use in a page without a gap. members/rules.js explains the rules, and
// conformance/tables/browser-members.yaml compares each member with Chromium.
'use strict';

const { TYPES } = require('browser/verified_types');

const USER_EVENTS =
  'change click dblclick input keydown keyup mousedown mouseup pointerdown pointerup submit';
const TAG = '[Symbol.toStringTag]';

/**
 * @param {string} rule
 * @param {string} names Separated by spaces.
 */
const each = (rule, names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, rule]));
const readable = (/** @type {string} */ names) => each('read', names);
const handlers = (/** @type {string} */ types) =>
  each('write: function|null|undefined', types.replace(/\w+/g, 'on$&'));

const PHASES = 'NONE CAPTURING_PHASE AT_TARGET BUBBLING_PHASE';
const STATES = 'UNSENT OPENED HEADERS_RECEIVED LOADING DONE';
/** A script may wrap these, as it does to count its timers. */
const WRAPPABLE = 'method; write: function';

const members = {
  globalThis: {
    ...readable(`window top document location console performance ${TAG}`),
    ...each('replace', 'parent self'),
    ...readable('AbortSignal MessagePort ErrorEvent HashChangeEvent MessageEvent'),
    ...readable('PageTransitionEvent PointerEvent ProgressEvent PromiseRejectionEvent'),
    ...each(`(function|code|undefined, delay?, ...any); ${WRAPPABLE}`, 'setTimeout setInterval'),
    ...each(`(number|null?, ...any); ${WRAPPABLE}`, 'clearTimeout clearInterval'),
    ...each(`(function, ...any); ${WRAPPABLE}`, 'queueMicrotask requestAnimationFrame'),
    cancelAnimationFrame: `(number|null|undefined, ...any); ${WRAPPABLE}`,
    fetch: `(url, requestOptions?); ${WRAPPABLE}`,
    postMessage: '(data, origin?); method',
    reportError: '(any); method',
    structuredClone: '(data); method',
    atob: '(base64); method',
    btoa: '(ascii); method',
    ...each('new (...any)', 'AbortController EventTarget MessageChannel XMLHttpRequest'),
    ...each('new ()', 'TextDecoder TextEncoder'),
    ...each('new (string, eventOptions?)', 'Event MouseEvent'),
    CustomEvent: 'new (string, customEventOptions?)',
    DOMException: 'new (string?, string?)',
    ...handlers(`${USER_EVENTS} error hashchange load message pageshow`),
    ...handlers('rejectionhandled unhandledrejection'),
  },
  console: {
    ...each('(printable?); (unformatted, ...printable); write: function', 'log info debug'),
    ...each('(...any); write: function', 'error warn'),
  },
  performance: { now: '(...any)' },
  location: { ...readable('href origin'), hash: 'write: fragment', toString: '(); method' },

  'EventTarget#': {
    addEventListener: '(string, function|object|null, boolean|listenerOptions?)',
    removeEventListener: '(string, function|object|null|undefined, boolean|listenerOptions?)',
    dispatchEvent: '(event)',
    [TAG]: 'read',
  },
  Event: readable(PHASES),
  'Event#': {
    ...readable(`type target currentTarget eventPhase isTrusted defaultPrevented ${TAG}`),
    ...readable('bubbles cancelable composed'),
    ...each('()', 'composedPath preventDefault stopImmediatePropagation stopPropagation'),
  },
  'CustomEvent#': readable(`detail ${TAG}`),
  'ErrorEvent#': readable('error message'),
  'MessageEvent#': readable('data source'),
  'MouseEvent#': readable('button'),
  'PageTransitionEvent#': readable('persisted'),
  'PromiseRejectionEvent#': readable('promise reason'),

  'Node#': {
    ...readable('nodeName parentElement parentNode'),
    ...each('(element)', 'appendChild removeChild'),
    contains: '(node|null)',
  },
  'Element#': {
    tagName: 'read',
    ...each('write: string', 'id className'),
    textContent: 'write: string|number|boolean|null',
    append: '(...element)',
    ...each('()', 'click remove'),
    querySelector: '(selector)',
    ...handlers(`${USER_EVENTS} hashchange load pageshow`),
  },
  'Document#': {
    ...readable('body documentElement hidden readyState visibilityState'),
    createElement: '(inertTag)',
    getElementById: '(id)',
    querySelector: '(selector)',
    ...handlers(`${USER_EVENTS} readystatechange`),
  },

  'AbortController#': { ...readable(`signal ${TAG}`), abort: '(any?)' },
  AbortSignal: { abort: '(any?)', timeout: '(count)' },
  'AbortSignal#': {
    ...readable(`aborted reason ${TAG}`),
    throwIfAborted: '()',
    ...handlers('abort'),
  },
  'MessageChannel#': readable('port1 port2'),
  'MessagePort#': { postMessage: '(data)', ...each('()', 'close start'), ...handlers('message') },
  'Response#': { ...readable(`bodyUsed ok status statusText ${TAG}`), ...each('()', 'json text') },
  XMLHttpRequest: readable(STATES),
  'XMLHttpRequest#': {
    ...readable(`readyState response responseText status statusText ${STATES}`),
    responseType: 'write: responseType',
    open: '(method, url, true?)',
    setRequestHeader: '(headerName, ascii)',
    send: '(string|null?)',
    abort: '()',
    ...handlers('abort error load loadend loadstart progress readystatechange timeout'),
  },

  'DOMException#': readable(`code message name ${TAG}`),
  'TextDecoder#': { decode: '(bytes)' },
  'TextEncoder#': { encode: '(string)' },
};

module.exports = { USER_EVENTS, followsWebIdl: true, members, types: TYPES };
