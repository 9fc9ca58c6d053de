// Runs in the page before a case. It gathers what the case logs, and counts what the case waits
// for, since a page never exits. It queues no task of its own but before a click.
'use strict';

{
  /** @type {any} */
  const page = globalThis;
  const { clearTimeout, requestAnimationFrame, cancelAnimationFrame } = page;
  /** Looks in a row that must find nothing new; they let queued messages and rejections through. */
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
   * @param {any} owner
   * @param {string} name
   * @param {(result: any, receiver: any) => void} after
   */
  const watch = (owner, name, after) => {
    const original = owner[name];
    owner[name] = function (/** @type {unknown[]} */ ...args) {
      const result = original.apply(this, args);
      after(result, this);
      return result;
    };
  };

  console.log =
    console.info =
    console.debug =
      (...values) => {
        text += `${values.map(String).join(' ')}\n`;
        quietLooks = 0;
      };

  for (const name of ['setTimeout', 'setInterval']) {
    const start = page[name];
    page[name] = (
      /** @type {any} */ handler,
      /** @type {unknown} */ delay,
      /** @type {unknown[]} */ ...args
    ) => {
      const run = () => {
        if (name === 'setTimeout') settle(id);
        if (typeof handler === 'function') handler.apply(page, args);
        else (0, eval)(handler);
      };
      const id = start(run, delay);
      awaited.add(id);
      return id;
    };
  }
  page.clearTimeout = page.clearInterval = (/** @type {number} */ id) => {
    clearTimeout(id);
    settle(id | 0);
  };

  page.requestAnimationFrame = (/** @type {(time: number) => void} */ callback) => {
    const id = requestAnimationFrame((/** @type {number} */ time) => {
      settle(`frame ${id}`);
      callback(time);
    });
    awaited.add(`frame ${id}`);
    return id;
  };
  page.cancelAnimationFrame = (/** @type {number} */ id) => {
    cancelAnimationFrame(id);
    settle(`frame ${id}`);
  };

  /** @param {Promise<unknown>} promise */
  const awaitPromise = (promise) => {
    awaited.add(promise);
    const done = () => settle(promise);
    promise.then(done, done);
  };
  watch(page, 'fetch', awaitPromise);
  watch(page.Response.prototype, 'text', awaitPromise);
  watch(page.Response.prototype, 'json', awaitPromise);

  /**
   * @param {any} target
   * @param {string} type
   */
  const awaitEvent = (target, type) => {
    awaited.add(target);
    target.addEventListener(type, () => settle(target), { once: true });
  };
  watch(page.XMLHttpRequest.prototype, 'send', (_, request) => awaitEvent(request, 'loadend'));
  watch(page.AbortSignal, 'timeout', (signal) => awaitEvent(signal, 'abort'));
  watch(page, 'postMessage', settle);
  watch(page.MessagePort.prototype, 'postMessage', settle);

  page.addEventListener(
    'click',
    (/** @type {Event} */ event) => (wasClicked ||= event.isTrusted),
    true,
  );
  /** @type {any} */
  let target;

  // Each method gives a string once it has its answer.
  page.tickwise = {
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
    output: () => awaited.size === 0 && ++quietLooks > QUIET_LOOKS && text,
  };
}
