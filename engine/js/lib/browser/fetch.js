// fetch, and the answer that any request gets. No request leaves the engine: each succeeds after the
// script's I/O latency, with the script's file of that path or else with an empty JSON object.
'use strict';

const binding = require('binding');
const { whenAborted } = require('browser/abort_reactions');
const { OURS, construct, defineRefused, doubtName, publish } = require('browser/interfaces');
const { ORIGIN, assumeOrigin } = require('browser/location');
const { labelled } = require('browser/steps');
const { unverified } = require('members/doubt');

const EnginePromise = Promise;
const { parse } = JSON;

/** Whose meaning as a URL is its meaning as a file's path. */
const PLAIN_PATH = /^(\.\/)?[\w-]+([./][\w-]+)*$/;

/**
 * @param {unknown} url
 * @returns {{text: string, read: () => string}} `read` is for a script that sees the text.
 */
function bodyOf(url) {
  if (`${url}`.includes(ORIGIN)) assumeOrigin();
  const path = `${url}`
    .replace(ORIGIN, '')
    .replace(/[?#].*/s, '')
    .replace(/^\//, '');
  const file = binding.fileText(
    binding.resolvePath(binding.resolvePath(binding.entry(), '..'), path),
  );
  if (file === undefined && path !== '')
    binding.noteAssumption(
      'a request for anything but a file of the script succeeds, with the body {}',
    );
  if (file !== undefined && !PLAIN_PATH.test(path)) unverified(`requests a file as ${url}`);
  const text = file?.replace(/^\ufeff/, '') ?? '{}';
  return { text, read: () => (path === '' && unverified("reads the page's own HTML"), text) };
}

/** The steps of one call of `fetch`, which its signal can cut short. */
class Exchange {
  #signal;
  /** @type {(reason: unknown) => void} Of the latest step. */
  #reject = () => {};

  /** @param {any} signal */
  constructor(signal) {
    this.#signal = signal;
    if (signal) whenAborted(signal, 'after', () => this.#reject(signal.reason));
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
  #isUsed = false;
  #body;
  #exchange;

  /**
   * @param {ReturnType<typeof bodyOf>} body
   * @param {Exchange} exchange
   */
  constructor(body, exchange) {
    construct(this, 'Response', [OURS]);
    this.#body = body;
    this.#exchange = exchange;
  }

  get ok() {
    return true;
  }
  get status() {
    return 200;
  }
  get statusText() {
    return 'OK';
  }
  get bodyUsed() {
    return this.#isUsed;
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
    if (this.#isUsed)
      return EnginePromise.reject(
        new TypeError(`Failed to execute '${method}' on 'Response': body stream already read`),
      );
    this.#isUsed = !this.#exchange.isAborted;
    const text = this.#body.read();
    return this.#exchange.step(`response.${method}`, false, () => convert(text));
  }
}
defineRefused(Response.prototype, 'response.', 'arrayBuffer blob bytes clone formData');
for (const name of ['body', 'headers', 'redirected', 'type', 'url']) {
  const refuse = () => binding.unsupported(`response.${name}`);
  Object.defineProperty(Response.prototype, name, { get: refuse, set: refuse });
}
doubtName(publish(Response));

/**
 * @param {unknown} url
 * @param {{signal?: unknown, method?: string, body?: unknown}} [options]
 */
function fetch(url, options) {
  if (options?.body !== undefined && /^(get)?$/i.test(options.method ?? ''))
    unverified('gives a body to a GET request');
  const body = bodyOf(url);
  const exchange = new Exchange(options?.signal);
  return exchange.step('fetch', true, () => new Response(body, exchange));
}

module.exports = { bodyOf, fetch };
