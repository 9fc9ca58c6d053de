// Runs in the page before a case. It gathers what the case logs, and counts what the case waits
// for, since a page never exits. It queues a task of its own only before a click, and when the
// case waits for nothing.
'use strict';

{
  /** @type {any} */
  const page = globalThis;
  const { MessageChannel, Promise, String, requestAnimationFrame } = page;
  const { postMessage } = page.MessagePort.prototype;
  const timeout = page.AbortSignal.timeout.bind(page.AbortSignal);
  const { apply } = Reflect;
  /** Looks in a row that must find nothing new. Each lets the tasks that are queued through. */
  const QUIET_LOOKS = 3;

  let text = '';
  let quietLooks = 0;
  let wasClicked = false;
  /** @type {Set<unknown>} */
  const awaited = new Set();

  /** @param {unknown} key */
  const settle = (key) => {
    awaited.delete(key);
    quietLooks = 0;
  };

  /**
   * A proxy keeps the method's name, length and text.
   * @param {any} owner
   * @param {string} name
   * @param {(call: (...args: any[]) => any, args: any[], receiver: any) => unknown} around
   */
  const wrap = (owner, name, around) => {
    owner[name] = new Proxy(owner[name], {
      apply: (method, receiver, args) =>
        around((...passed) => apply(method, receiver, passed), args, receiver),
    });
  };

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(result: any, receiver: any, args: any[]) => void} after
   */
  const watch = (owner, name, after) =>
    wrap(owner, name, (call, args, receiver) => {
      const result = call(...args);
      after(result, receiver, args);
      return result;
    });

  for (const name of ['log', 'info', 'debug']) {
    wrap(console, name, (_, values) => {
      text += `${values.map(String).join(' ')}\n`;
      quietLooks = 0;
    });
  }

  for (const name of ['setTimeout', 'setInterval']) {
    wrap(page, name, (call, args) => {
      const [handler, delay, ...rest] = args;
      if (typeof handler !== 'function') {
        const id = call(...args);
        // Unlike another timer, this takes no number.
        if (name === 'setTimeout') timeout(Math.max(delay | 0, 0)).onabort = () => settle(id);
        if (id !== 0) awaited.add(id);
        return id;
      }
      const id = call(() => {
        if (name === 'setTimeout') settle(id);
        apply(handler, page, rest);
      }, delay);
      awaited.add(id);
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    watch(page, name, (_, __, [id]) => settle(id | 0));
  }

  wrap(page, 'requestAnimationFrame', (call, args) => {
    if (typeof args[0] !== 'function') return call(...args);
    const id = call(function (/** @this {unknown} */ /** @type {number} */ time) {
      settle(`frame ${id}`);
      apply(args[0], this, [time]);
    });
    awaited.add(`frame ${id}`);
    return id;
  });
  watch(page, 'cancelAnimationFrame', (_, __, [id]) => settle(`frame ${id | 0}`));

  /** @param {Promise<unknown>} promise */
  const awaitPromise = (promise) => {
    awaited.add(promise);
    const done = () => settle(promise);
    promise.then(done, done);
  };
  watch(page, 'fetch', awaitPromise);
  watch(page.Response.prototype, 'text', awaitPromise);
  watch(page.Response.prototype, 'json', awaitPromise);

  /** @type {Map<object, () => boolean>} Requests and signals, each with whether it is over. */
  const underWay = new Map();
  const { prototype: requests, UNSENT, DONE } = page.XMLHttpRequest;
  wrap(requests, 'open', (call, args, request) => (underWay.delete(request), call(...args)));
  wrap(requests, 'send', (call, args, request) => {
    if (request.readyState !== UNSENT)
      underWay.set(request, () => [UNSENT, DONE].includes(request.readyState));
    return call(...args);
  });
  watch(page.AbortSignal, 'timeout', (signal) => underWay.set(signal, () => signal.aborted));
  watch(page, 'postMessage', settle);
  watch(page.MessagePort.prototype, 'postMessage', settle);

  page.addEventListener(
    'click',
    (/** @type {Event} */ event) => (wasClicked ||= event.isTrusted),
    true,
  );
  /** @type {any} */
  let target;

  /** On a busy machine a look can overtake queued tasks, but a message cannot. */
  const queuedTasks = () =>
    new Promise((/** @type {() => void} */ resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      apply(postMessage, port2, [0]);
    });

  // Each method gives a string once it has its answer.
  const tickwise = {
    page: 0,

    /** @param {number} number */
    loaded(number) {
      return this.page === number && page.document.readyState === 'complete' && '';
    },

    /** @param {string} selector Its element comes to cover the window. */
    async aim(selector) {
      target?.removeAttribute('style');
      target = page.document.querySelector(selector);
      if (!target) return 'missing';
      target.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; z-index: 1';
      wasClicked = false;
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return 'ready';
    },

    hit: () => String(wasClicked),

    async output() {
      for (const [key, isOver] of underWay) if (isOver() && underWay.delete(key)) quietLooks = 0;
      if (awaited.size + underWay.size > 0) return false;
      await queuedTasks();
      return awaited.size + underWay.size === 0 && ++quietLooks > QUIET_LOOKS && text;
    },
  };
  Object.defineProperty(page, 'tickwise', { value: tickwise });
}
