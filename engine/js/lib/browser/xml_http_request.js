// An asynchronous XMLHttpRequest. It gets the same answers as fetch.
'use strict';

const binding = require('binding');
const { newEvent } = require('browser/event_classes');
const { EventTarget, dispatch, hasListeners } = require('browser/events');
const { bodyOf } = require('browser/fetch');
const { defineHandlers } = require('browser/handlers');
const { OURS, construct, defineRefused, publish } = require('browser/interfaces');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { unverified } = require('members/doubt');

/** @typedef {import('./steps').Steps} Steps */

const { parse } = JSON;
const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;

class XMLHttpRequest extends EventTarget {
  #state = UNSENT;
  #url = '';
  #type = '';
  #timeout = 0;
  /** @type {object | undefined} Stands for the request under way; `open` and `abort` disown it. */
  #request;
  /** @type {{body?: ReturnType<typeof bodyOf>} | undefined} What has arrived. */
  #answer;
  /** How many of its events are being dispatched, but for those of a finished request. */
  #telling = 0;

  /** @param {unknown[]} args */
  constructor(...args) {
    super(OURS);
    construct(this, 'XMLHttpRequest', args);
  }

  get readyState() {
    return this.#state;
  }
  get status() {
    return this.#answer ? 200 : 0;
  }
  get statusText() {
    return this.#answer ? 'OK' : '';
  }

  get timeout() {
    return this.#timeout;
  }
  set timeout(timeout) {
    this.#timeout = timeout;
  }

  get responseType() {
    return this.#type;
  }
  set responseType(type) {
    if (this.#state >= HEADERS_RECEIVED) unverified('sets responseType once the answer has begun');
    this.#type = type;
  }

  get responseText() {
    if (this.#type === 'json') unverified('reads responseText when the response is JSON');
    if (this.#state === LOADING) unverified('reads a response while it loads');
    return this.#answer?.body?.read() ?? '';
  }

  get response() {
    if (this.#type === '' || this.#type === 'text') return this.responseText;
    if (this.#type !== 'json') binding.unsupported(`the response type ${this.#type}`);
    if (this.#state !== DONE || !this.#answer?.body) return null;
    const text = this.#answer.body.read();
    try {
      // Unlike the standard, Chromium parses it anew for each reading.
      return parse(text);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} _method
   * @param {unknown} url
   */
  open(_method, url, isAsync = true) {
    if (!isAsync) binding.unsupported('a synchronous XMLHttpRequest');
    if (arguments.length > 2 && arguments[2] === undefined)
      unverified('opens an XMLHttpRequest with undefined for `async`');
    this.#disown('open');
    this.#url = `${url}`;
    if (this.#state !== OPENED) runAtOnce(this.#enter(OPENED, true));
  }

  setRequestHeader() {
    if (this.#state !== OPENED || this.#request)
      unverified('sets a header of a request that is not just opened');
  }

  send() {
    if (this.#state !== OPENED || this.#request) {
      const { DOMException } = require('std/dom_exception');
      throw new DOMException(
        "Failed to execute 'send' on 'XMLHttpRequest': The object's state must be OPENED.",
        'InvalidStateError',
      );
    }
    if (this.#timeout > 0) binding.unsupported('XMLHttpRequest.timeout');
    const request = (this.#request = {});
    runAtOnce(this.#tell('ProgressEvent', 'loadstart', true));
    const body = bodyOf(this.#url);
    this.#inTurn(request, true, [
      () => this.#receiveHeaders(),
      () => this.#receiveBody(body, request),
      () => this.#finish(),
    ]);
  }

  abort() {
    const wasUnderWay = this.#request !== undefined;
    this.#disown('abort');
    if (wasUnderWay) runAtOnce(this.#end('abort', true));
    if (this.#state === DONE) this.#state = UNSENT;
  }

  /** @param {string} method */
  #disown(method) {
    // Chromium goes on with the events of the old request, each in a way of its own.
    if (this.#telling > 0) unverified(`calls ${method} during an event of that XMLHttpRequest`);
    this.#request = this.#answer = undefined;
  }

  /**
   * Runs each stage as a task of its own, while the request stands.
   * @param {object} request
   * @param {boolean} hasLatency
   * @param {(() => Steps)[]} stages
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
    this.#answer = {};
    return this.#enter(HEADERS_RECEIVED);
  }

  /**
   * @param {ReturnType<typeof bodyOf>} body
   * @param {object} request
   */
  *#receiveBody(body, request) {
    if (hasListeners(this, 'progress') || hasListeners(this, 'readystatechange')) {
      binding.noteAssumption('the body of a response arrives in one piece');
    }
    if (body.text === '') return;
    this.#answer = { body };
    yield* this.#enter(LOADING);
    if (this.#request === request) yield* this.#tell('ProgressEvent', 'progress');
  }

  #finish() {
    this.#request = undefined;
    return this.#end('load');
  }

  /** @param {string} outcome */
  *#end(outcome, atOnce = false) {
    yield* this.#enter(DONE, atOnce);
    yield* this.#tell('ProgressEvent', outcome, atOnce);
    yield* this.#tell('ProgressEvent', 'loadend', atOnce);
  }

  /** @param {number} state */
  #enter(state, atOnce = false) {
    this.#state = state;
    return this.#tell('Event', 'readystatechange', atOnce);
  }

  /**
   * @param {string} kind
   * @param {string} type
   */
  *#tell(kind, type, atOnce = false) {
    // A script that polls opens the request again when it has loaded.
    const weight = !atOnce && (type === 'load' || type === 'loadend') ? 0 : 1;
    this.#telling += weight;
    yield* dispatch(this, newEvent(kind, type), { atOnce });
    this.#telling -= weight;
  }
}
Object.assign(XMLHttpRequest, STATES);
Object.assign(XMLHttpRequest.prototype, STATES);
defineHandlers(
  XMLHttpRequest.prototype,
  'abort error load loadend loadstart progress readystatechange timeout',
);
defineRefused(
  XMLHttpRequest.prototype,
  'XMLHttpRequest.',
  'getAllResponseHeaders getResponseHeader overrideMimeType',
);
defineRefused(XMLHttpRequest.prototype, 'XMLHttpRequest.', 'upload', 'object');
publish(XMLHttpRequest);

module.exports = { XMLHttpRequest };
