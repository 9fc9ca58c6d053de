// MessageChannel and window.postMessage.
'use strict';

const binding = require('binding');
const { newEvent } = require('browser/event_classes');
const { EventTarget, dispatch } = require('browser/events');
const { defineHandlers } = require('browser/handlers');
const { OURS, construct, publish } = require('browser/interfaces');
const { ORIGIN, assumeOrigin } = require('browser/location');
const { continueWith, labelled } = require('browser/steps');

/**
 * @param {unknown} data
 * @param {any} transfer A list, or options that have one.
 */
function copyOf(data, transfer) {
  if ((transfer?.transfer ?? transfer)?.length > 0)
    binding.unsupported('transferring objects with postMessage');
  const isPlain = Object(data) !== data && typeof data !== 'symbol';
  return isPlain ? data : require('std/structured_clone').structuredClone(data);
}

/** @type {(first: MessagePort, second: MessagePort) => void} */
let entangle;

/** Counts the moments at which a message is posted, or would get its task in Chromium. */
let moment = 0;

// The loop sees one message of a port at a time, with its two places among those of all ports.
class MessagePort extends EventTarget {
  /** @type {MessagePort | undefined} */
  #peer;
  /** @type {{data: unknown, posted: number, queuedByChromium?: number}[]} */
  #messages = [];
  #started = false;
  #closed = false;
  #busy = false;

  /** @param {unknown[]} args */
  constructor(...args) {
    super(OURS);
    construct(this, 'MessagePort', args);
  }

  static {
    entangle = (first, second) => void ([first.#peer, second.#peer] = [second, first]);
  }

  /**
   * @param {unknown} data
   * @param {unknown} [transfer]
   */
  postMessage(data, transfer) {
    const copy = copyOf(data, transfer);
    const peer = this.#peer;
    if (!peer || this.#closed || peer.#closed) return;
    peer.#messages.push({ data: copy, posted: ++moment });
    peer.#queueNext();
  }

  start() {
    this.#started = true;
    this.#queueNext();
  }

  close() {
    if (this.#started && this.#messages.length > 0) {
      binding.noteGap(
        'a port is closed with messages waiting, which Chromium drops but the standard does not',
      );
    }
    this.#closed = true;
  }

  #queueNext() {
    if (!this.#started || this.#busy || this.#closed || this.#messages.length === 0) return;
    this.#busy = true;
    const next = this.#messages[0];
    const deliver = labelled('message', () => continueWith(this.#deliver()));
    binding.queuePortMessage(deliver, next.posted, (next.queuedByChromium ??= ++moment));
  }

  *#deliver() {
    const data = this.#messages.shift()?.data;
    if (!this.#closed) yield* dispatch(this, newEvent('MessageEvent', 'message', { data }));
    const waiting = this.#messages;
    const firstWithoutTask = waiting.findLastIndex((each) => each.queuedByChromium) + 1;
    for (const message of waiting.slice(firstWithoutTask)) message.queuedByChromium = ++moment;
    this.#busy = false;
    this.#queueNext();
  }
}
defineHandlers(MessagePort.prototype, 'message', (port) => port.start());
publish(MessagePort);

class MessageChannel {
  #first = new MessagePort(OURS);
  #second = new MessagePort(OURS);

  /** @param {unknown[]} args */
  constructor(...args) {
    construct(this, 'MessageChannel', args);
    entangle(this.#first, this.#second);
  }

  get port1() {
    return this.#first;
  }
  get port2() {
    return this.#second;
  }
}
publish(MessageChannel);

/**
 * @param {unknown} data
 * @param {any} [target] An origin, or options.
 * @param {unknown} [transfer]
 */
function postMessage(data, target, transfer) {
  const hasOptions = typeof target === 'object';
  const origin = (hasOptions ? target?.targetOrigin : target) ?? '/';
  if (origin !== '*' && origin !== '/' && origin !== ORIGIN)
    binding.unsupported('postMessage to another origin');
  if (origin === ORIGIN) assumeOrigin();
  const options = {
    data: copyOf(data, hasOptions ? target : transfer),
    origin: ORIGIN,
    source: globalThis,
  };
  binding.queueWindowMessage(
    labelled('message', () =>
      continueWith(dispatch(globalThis, newEvent('MessageEvent', 'message', options))),
    ),
  );
}

module.exports = { MessageChannel, MessagePort, postMessage };
