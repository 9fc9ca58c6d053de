// MessageChannel within one thread. The loop's ports decide when each message arrives.
'use strict';

const binding = require('binding');
const host = require('host');
const { unverified } = require('members/doubt');
const { checkNew, guard, guardClass, markInstance } = require('members/guard');
const behaviours = require('node/behaviours');
const {
  Event,
  EventTarget,
  defineEventHandler,
  dispatch,
  listenersOf,
} = require('std/event_target');
const { validateFunction } = require('std/validators');

/**
 * @typedef {object} State
 * @property {number} id
 * @property {MessagePort} [other]
 * @property {boolean} refed
 * @property {boolean} closed
 * @property {{type: string, listener: Function, wrapper: Function}[]} wrapped Listeners from `on`.
 */

const { addEventListener, removeEventListener } = EventTarget.prototype;

/** @type {WeakMap<object, State>} */
const states = new WeakMap();
const stateOf = (/** @type {object} */ port) => /** @type {State} */ (states.get(port));

class MessageEvent extends Event {
  #data;

  /** @param {unknown} data */
  constructor(data) {
    super('message');
    this.#data = data;
  }

  get data() {
    return this.#data;
  }

  get ports() {
    return [];
  }

  get [Symbol.toStringTag]() {
    return 'MessageEvent';
  }
}

class MessagePortCloseEvent extends Event {}

/** @param {boolean} isMixed Node keeps both kinds of listener in one list, and we do not. */
function doubtMixing(isMixed) {
  if (isMixed) unverified('gives a port one listener through both `on` and `addEventListener`');
}

/**
 * The first listener starts a port and makes it hold the loop open; the last one undoes that.
 * @param {MessagePort} port
 * @param {() => void} change
 */
function changeListeners(port, change) {
  const wasListening = port.listenerCount('message') > 0;
  change();
  const isListening = port.listenerCount('message') > 0;
  if (isListening === wasListening) return;
  binding.setPortReceiving(stateOf(port).id, isListening);
  if (isListening) port.ref();
  else port.unref();
}

/**
 * @param {MessagePort} port
 * @param {string} type
 * @param {Function} listener It gets a message's data, not the event.
 * @param {boolean} once
 */
function listenLikeEmitter(port, type, listener, once) {
  validateFunction(listener, 'listener');
  const { wrapped } = stateOf(port);
  doubtMixing(listenersOf(port, type).includes(listener));
  const isRepeat = wrapped.some((each) => each.type === type && each.listener === listener);
  if (isRepeat && behaviours.portIsEventTarget) return port;
  /** @param {any} event */
  const wrapper = (event) => {
    if (once) port.off(type, listener);
    try {
      if (type === 'message') listener.call(port, event.data);
      else listener.apply(port, behaviours.portIsEventTarget ? [event] : []);
    } catch (error) {
      if (!behaviours.portIsEventTarget) binding.noteGap('a listener of a port throws');
      throw error;
    }
  };
  wrapped.push({ type, listener, wrapper });
  port.addEventListener(type, wrapper);
  return port;
}

/** Scripts cannot construct a port, because they lack this. */
const PERMIT = Symbol('permit');

class MessagePort extends EventTarget {
  /** @param {symbol} [permit] */
  constructor(permit = undefined) {
    if (permit !== PERMIT) checkNew('MessagePort', arguments);
    super();
  }

  /** @type {(type: string, listener: unknown, options?: any) => void} */
  addEventListener(type, listener, options) {
    doubtMixing(stateOf(this).wrapped.some((each) => each.listener === listener));
    changeListeners(this, () => addEventListener.call(this, type, listener, options));
  }

  /** @type {(type: string, listener: unknown, options?: any) => void} */
  removeEventListener(type, listener, options) {
    doubtMixing(stateOf(this).wrapped.some((each) => each.listener === listener));
    changeListeners(this, () => removeEventListener.call(this, type, listener, options));
  }

  /** @type {(type: string, listener: Function) => MessagePort} */
  on(type, listener) {
    return listenLikeEmitter(this, type, listener, false);
  }

  /** @type {(type: string, listener: Function) => MessagePort} */
  once(type, listener) {
    return listenLikeEmitter(this, type, listener, true);
  }

  /** @type {(type: string, listener: Function) => MessagePort} */
  off(type, listener) {
    const { wrapped } = stateOf(this);
    doubtMixing(listenersOf(this, type).includes(listener));
    const index = wrapped.findIndex((each) => each.type === type && each.listener === listener);
    if (index >= 0) this.removeEventListener(type, wrapped.splice(index, 1)[0].wrapper);
    return this;
  }

  /** @param {string} type */
  listenerCount(type) {
    return listenersOf(this, type).length;
  }

  /**
   * @param {unknown} value
   * @param {any} [transfer]
   */
  postMessage(value, transfer) {
    if ((transfer?.transfer ?? transfer)?.length > 0) binding.unsupported('a transfer list');
    const isPlain = Object(value) !== value && typeof value !== 'symbol';
    const data = isPlain ? value : require('std/structured_clone').structuredClone(value);
    const { closed, other } = stateOf(this);
    if (closed || other === undefined) return undefined;
    binding.postToPort(stateOf(other).id, function message() {
      const before = other.listenerCount('message');
      dispatch(other, new MessageEvent(data));
      // A listener that was added with `once` has gone without our hearing of it.
      if (before > 0 && other.listenerCount('message') === 0) {
        binding.setPortReceiving(stateOf(other).id, false);
        other.unref();
      }
    });
    return behaviours.portIsEventTarget ? true : undefined;
  }

  start() {
    binding.setPortReceiving(stateOf(this).id, true);
  }

  /** @param {Function} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    closePort(this);
  }

  ref() {
    binding.setPortRef(stateOf(this).id, (stateOf(this).refed = true));
  }

  unref() {
    binding.setPortRef(stateOf(this).id, (stateOf(this).refed = false));
  }

  hasRef() {
    return stateOf(this).refed && !stateOf(this).closed;
  }
}
Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});
defineEventHandler(MessagePort.prototype, 'messageerror');
require('properties').defineUnmodelled(
  MessagePort.prototype,
  'port.',
  'emit eventNames removeAllListeners setMaxListeners',
);

/** @type {WeakMap<object, {handler: Function, listener: Function}>} */
const handlers = new WeakMap();
Object.defineProperty(MessagePort.prototype, 'onmessage', {
  configurable: true,
  get() {
    if (host.nodeMajor < (handlers.has(this) ? 16 : 18)) unverified('reads MessagePort#onmessage');
    return handlers.get(this)?.handler ?? null;
  },
  set(handler) {
    const current = handlers.get(this);
    if (typeof handler !== 'function') {
      if (current) this.removeEventListener('message', current.listener);
      handlers.delete(this);
    } else if (current) {
      current.handler = handler;
    } else {
      const added = {
        handler,
        listener: (/** @type {unknown} */ event) => added.handler.call(this, event),
      };
      handlers.set(this, added);
      this.addEventListener('message', added.listener);
    }
  },
});

/** @param {MessagePort} port */
function closePort(port) {
  const state = stateOf(port);
  if (state.closed) return;
  state.closed = true;
  binding.closePort(state.id, function close() {
    // The other end hears of it only now.
    const { other } = state;
    if (other !== undefined && !stateOf(other).closed) {
      binding.postCloseNotice(stateOf(other).id, function otherEndClosed() {
        closePort(other);
      });
    }
    dispatch(port, new MessagePortCloseEvent('close'));
  });
}

function openPort() {
  const port = new MessagePort(PERMIT);
  states.set(port, { id: binding.openPort(), refed: false, closed: false, wrapped: [] });
  return port;
}

class MessageChannel {
  constructor() {
    markInstance(this);
    this.port1 = openPort();
    this.port2 = openPort();
    stateOf(this.port1).other = this.port2;
    stateOf(this.port2).other = this.port1;
  }
}

guard(MessageEvent.prototype, 'MessageEvent#');
guardClass(MessagePort);
guardClass(MessageChannel);

module.exports = { MessageChannel, MessagePort };
