// fetch and XMLHttpRequest. No request leaves the engine: each succeeds after the script's I/O
// latency, with the script's file of that path or else with an empty JSON object.
'use strict';

const binding = require('binding');
const {
  Event,
  EventTarget,
  ProgressEvent,
  defineHandlers,
  dispatch,
  hasListeners,
} = require('browser/events');
const { ORIGIN } = require('browser/location');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { defineComputed, defineUnmodelled } = require('properties');

const EnginePromise = Promise;
const { parse } = JSON;

/** @param {unknown} url */
function bodyOf(url) {
  const path = `${url}`
    .replace(ORIGIN, '')
    .replace(/[?#].*/s, '')
    .replace(/^\//, '');
  const text = binding.fileText(
    binding.resolvePath(binding.resolvePath(binding.entry(), '..'), path),
  );
  if (text === undefined && path !== '')
    binding.noteAssumption(
      'a request for anything but a file of the script succeeds, with the body {}',
    );
  return text ?? '{}';
}

/** The steps of one call of `fetch`, which its signal can cut short. */
class Exchange {
  #signal;
  /** @type {(reason: unknown) => void} Of the latest step. */
  #reject = () => {};

  /** @param {any} signal */
  constructor(signal) {
    this.#signal = signal;
    if (signal)
      require('browser/abort').whenAborted(signal, 'after', () => this.#reject(signal.reason));
  }

  get isAborted() {
    return Boolean(this.#signal?.aborted);
  }

  /**
   * A promise that a task of the network settles.
   * @param {string} label
   * @param {boolean} hasLatency
   * @param {() => unknown} produce
   */
  step(label, hasLatency, produce) {
    return new EnginePromise((resolve, reject) => {
      if (this.isAborted) return reject(this.#signal.reason);
      this.#reject = reject;
      const settle = () => {
        try {
          resolve(produce());
        } catch (error) {
          reject(error);
        }
      };
      binding.startRequest(labelled(label, settle), hasLatency);
    });
  }
}

class Response {
  ok = true;
  status = 200;
  statusText = 'OK';
  bodyUsed = false;
  #body;
  #exchange;

  /**
   * @param {string} body
   * @param {Exchange} exchange
   */
  constructor(body, exchange) {
    this.#body = body;
    this.#exchange = exchange;
  }

  text() {
    return this.#read('text', String);
  }

  json() {
    return this.#read('json', parse);
  }

  /**
   * @param {string} method
   * @param {(body: string) => unknown} convert
   */
  #read(method, convert) {
    if (this.bodyUsed)
      return EnginePromise.reject(
        new TypeError(`Failed to execute '${method}' on 'Response': body stream already read`),
      );
    this.bodyUsed = !this.#exchange.isAborted;
    return this.#exchange.step(`response.${method}`, false, () => convert(this.#body));
  }
}
defineUnmodelled(Response.prototype, 'response.', 'arrayBuffer blob bytes clone formData');
for (const name of ['body', 'headers', 'redirected', 'type', 'url']) {
  defineComputed(Response.prototype, name, () => binding.unsupported(`response.${name}`));
}

/**
 * @param {unknown} url
 * @param {{signal?: unknown}} [options]
 */
function fetch(url, options) {
  const body = bodyOf(url);
  const exchange = new Exchange(options?.signal);
  return exchange.step('fetch', true, () => new Response(body, exchange));
}

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };

class XMLHttpRequest extends EventTarget {
  readyState = STATES.UNSENT;
  status = 0;
  statusText = '';
  responseType = '';
  responseText = '';
  timeout = 0;
  #url = '';
  /** @type {object | undefined} Stands for the request under way; `open` and `abort` disown it. */
  #request;

  get response() {
    if (this.responseType === 'json')
      return this.readyState === STATES.DONE ? parse(this.responseText) : null;
    if (this.responseType !== '' && this.responseType !== 'text')
      binding.unsupported(`the response type ${this.responseType}`);
    return this.responseText;
  }

  /**
   * @param {string} _method
   * @param {unknown} url
   */
  open(_method, url, isAsync = true) {
    if (!isAsync) binding.unsupported('a synchronous XMLHttpRequest');
    this.#url = `${url}`;
    this.#request = undefined;
    Object.assign(this, { status: 0, statusText: '', responseText: '' });
    if (this.readyState !== STATES.OPENED) runAtOnce(this.#enter(STATES.OPENED, true));
  }

  setRequestHeader() {}

  send() {
    if (this.readyState !== STATES.OPENED || this.#request) {
      const { DOMException } = require('std/dom_exception');
      throw new DOMException(
        "Failed to execute 'send' on 'XMLHttpRequest': The object's state must be OPENED.",
        'InvalidStateError',
      );
    }
    if (this.timeout > 0) binding.unsupported('XMLHttpRequest.timeout');
    const request = (this.#request = {});
    runAtOnce(this.#tell('loadstart', true));
    const body = bodyOf(this.#url);
    this.#inTurn(request, true, [
      () => this.#receiveHeaders(),
      () => this.#receiveBody(body, request),
      () => this.#finish(),
    ]);
  }

  abort() {
    const wasUnderWay = this.#request !== undefined;
    this.#request = undefined;
    Object.assign(this, { status: 0, statusText: '', responseText: '' });
    if (wasUnderWay) runAtOnce(this.#end('abort', true));
    if (this.readyState === STATES.DONE) this.readyState = STATES.UNSENT;
  }

  /**
   * Runs each stage as a task of its own, while the request stands.
   * @param {object} request
   * @param {boolean} hasLatency
   * @param {(() => import('./steps').Steps)[]} stages
   */
  #inTurn(request, hasLatency, [stage, ...rest]) {
    const run = () => {
      if (this.#request !== request) return;
      if (rest.length > 0) this.#inTurn(request, false, rest);
      continueWith(stage());
    };
    binding.startRequest(labelled('XMLHttpRequest', run), hasLatency);
  }

  #receiveHeaders() {
    Object.assign(this, { status: 200, statusText: 'OK' });
    return this.#enter(STATES.HEADERS_RECEIVED);
  }

  /**
   * @param {string} body
   * @param {object} request
   */
  *#receiveBody(body, request) {
    if (hasListeners(this, 'progress') || hasListeners(this, 'readystatechange')) {
      binding.noteAssumption('the body of a response arrives in one piece');
    }
    if (body === '') return;
    this.responseText = body;
    yield* this.#enter(STATES.LOADING);
    if (this.#request === request) yield* this.#tell('progress');
  }

  #finish() {
    this.#request = undefined;
    return this.#end('load');
  }

  /** @param {string} outcome */
  *#end(outcome, atOnce = false) {
    yield* this.#enter(STATES.DONE, atOnce);
    if (this.readyState !== STATES.DONE)
      binding.noteGap('a listener reuses an XMLHttpRequest as it ends');
    yield* this.#tell(outcome, atOnce);
    yield* this.#tell('loadend', atOnce);
  }

  /** @param {number} state */
  #enter(state, atOnce = false) {
    this.readyState = state;
    return dispatch(this, new Event('readystatechange'), { atOnce });
  }

  /** @param {string} type */
  #tell(type, atOnce = false) {
    return dispatch(this, new ProgressEvent(type), { atOnce });
  }
}
Object.assign(XMLHttpRequest, STATES);
Object.assign(XMLHttpRequest.prototype, STATES);
defineHandlers(
  XMLHttpRequest.prototype,
  'abort error load loadend loadstart progress readystatechange timeout',
);
defineUnmodelled(
  XMLHttpRequest.prototype,
  'XMLHttpRequest.',
  'getAllResponseHeaders getResponseHeader overrideMimeType',
);
defineUnmodelled(XMLHttpRequest.prototype, 'XMLHttpRequest.', 'upload', 'object');

module.exports = { XMLHttpRequest, fetch };
