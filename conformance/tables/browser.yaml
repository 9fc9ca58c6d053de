version: 1
topic: browser
cases:
  - name: main-script-before-zero-timeouts
    rule: The whole script runs first; a missing delay and a zero delay then fire in call order.
    script: |
      console.log('start');
      setTimeout(() => console.log('no delay'));
      console.log('middle');
      setTimeout(() => console.log('zero delay'), 0);
      console.log('end');
    expect:
      - profiles: browser
        orders:
          - [start, middle, end, no delay, zero delay]

  - name: microtasks-between-timers
    rule: A microtask checkpoint follows the script and every timer task.
    script: |
      for (const name of ['a', 'b']) {
        setTimeout(() => {
          console.log(name);
          Promise.resolve().then(() => console.log(name + ' promise'));
          queueMicrotask(() => console.log(name + ' microtask'));
        }, 0);
      }
      Promise.resolve().then(() => console.log('script promise'));
    expect:
      - profiles: browser
        orders:
          - [script promise, a, a promise, a microtask, b, b promise, b microtask]

  - name: delay-wraps-as-int32
    rule: The delay is converted to a signed 32-bit integer, and a negative result counts as zero.
    script: |
      setTimeout(() => console.log('2^32+40'), 2 ** 32 + 40);
      setTimeout(() => console.log('string 20'), '20');
      for (const delay of [0.9, 2 ** 31, NaN, -5, Infinity, 0]) setTimeout(() => console.log(String(delay)), delay);
    expect:
      - profiles: browser
        partial: true
        orders:
          - ['0.9', '2147483648', NaN, '-5', Infinity, '0', string 20, '2^32+40']

  - name: timer-zero-is-not-clamped-to-one
    rule: Zero stays zero, so in Chromium it overtakes an earlier 1 ms timer.
    script: |
      setTimeout(() => console.log('a 1ms'), 1);
      setTimeout(() => console.log('b 0ms'), 0);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [b 0ms, a 1ms]

  - name: timer-overdue-vs-new-zero
    rule: In Chromium a zero timer overtakes even an overdue 5 ms timer (Node goes by deadline).
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a 5ms'), 5);
      spin(20);
      setTimeout(() => console.log('b 0ms'), 0);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [b 0ms, a 5ms]

  - name: timers-fire-by-deadline
    rule: Overdue timers run by deadline; there are no per-duration lists as in Node.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a 10ms'), 10);
      setTimeout(() => console.log('b 15ms'), 15);
      spin(30);
      setTimeout(() => console.log('c 10ms'), 10);
      spin(15);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [a 10ms, b 15ms, c 10ms]

  - name: timer-nesting-clamp-threshold
    rule: At each depth a 3 ms timer is set before a zero timer; once both are clamped to 4 ms they keep call order.
    script: |
      (function nest(depth) {
        if (depth > 8) return;
        let slowFired = false;
        const slow = setTimeout(() => (slowFired = true), 3);
        setTimeout(() => {
          clearTimeout(slow);
          console.log(depth + (slowFired ? ' clamped' : ' not clamped'));
          nest(depth + 1);
        }, 0);
      })(1);
    expect:
      - profiles: browser
        partial: true
        orders:
          - ['1 not clamped', '2 not clamped', '3 not clamped', '4 not clamped', '5 not clamped', '6 not clamped', '7 clamped', '8 clamped']

  - name: interval-keeps-its-grid
    rule: After a late first run (at 60) a 40 ms interval runs next at 80 if it keeps its grid, at 100 if it restarts.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      let runs = 0;
      const interval = setInterval(() => {
        console.log('run ' + ++runs);
        if (runs === 2) clearInterval(interval);
      }, 40);
      setTimeout(() => console.log('marker 90'), 90);
      spin(60);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [run 1, run 2, marker 90]
          - [run 1, marker 90, run 2]

  - name: interval-zero-vs-timeout-zero
    rule: A zero interval is not raised to 1 ms, so it runs before a later zero timeout.
    script: |
      const interval = setInterval(() => {
        console.log('interval');
        clearInterval(interval);
      }, 0);
      setTimeout(() => console.log('timeout'), 0);
    expect:
      - profiles: browser
        orders:
          - [interval, timeout]

  - name: equal-delays-keep-call-order
    rule: A timer waits for every earlier one whose delay is no longer.
    script: |
      for (const [name, delay] of [['a', 0], ['b', 5], ['c', 5], ['d', 6]]) setTimeout(console.log, delay, name);
    expect:
      - profiles: browser
        orders:
          - [a, b, c, d]

  - name: cleared-timer-never-runs
    rule: A timer that is cleared while it is due does not run, whichever function clears it.
    script: |
      setTimeout(() => {
        console.log('first');
        clearInterval(second);
      });
      const second = setTimeout(() => console.log('second'));
      setTimeout(() => console.log('third'));
    expect:
      - profiles: browser
        orders:
          - [first, third]

  - name: interval-requeued-before-its-callback
    rule: Chromium queues an interval again before its callback, and the standard after it.
    script: |
      let runs = 0;
      const interval = setInterval(() => {
        const run = ++runs;
        console.log('run ' + run);
        if (run === 1) setTimeout(() => console.log('timeout'));
        else clearInterval(interval);
      });
    expect:
      - profiles: browser
        partial: true
        orders:
          - [run 1, run 2, timeout]

  - name: nesting-through-microtasks
    rule: Chromium counts nesting through an await, so the seventh sleep is clamped.
    script: |
      (async () => {
        for (let depth = 1; depth <= 6; depth++) await new Promise((resolve) => setTimeout(resolve));
        setTimeout(() => console.log('3 ms'), 3);
        setTimeout(() => console.log('0 ms'), 0);
      })();
    expect:
      - profiles: browser
        partial: true
        orders:
          - ['3 ms', '0 ms']

  - name: timer-handlers
    rule: A timer gets its arguments and the window as `this`, and may be a string.
    script: |
      var greeting = 'global';
      setTimeout(function (a, b) {
        'use strict';
        console.log(String(this === window), a, b, window.greeting);
      }, 0, 'x', 'y');
      setTimeout('console.log(greeting)');
    expect:
      - profiles: browser
        orders:
          - [true x y global, global]

  - name: node-globals-are-absent
    rule: A page has no setImmediate, process or require.
    script: |
      console.log(typeof setImmediate, typeof process, typeof require);
      addEventListener('error', (event) => console.log(event.error.name));
      setImmediate(() => console.log('never'));
    expect:
      - profiles: browser
        orders:
          - [undefined undefined undefined, ReferenceError]

  - name: microtasks-share-one-queue
    rule: Promise jobs and queueMicrotask share a queue, which drains fully before a task.
    script: |
      setTimeout(() => console.log('timeout'));
      (async () => {
        await null;
        console.log('await 1');
        await null;
        console.log('await 2');
      })();
      queueMicrotask(() => {
        console.log('microtask');
        queueMicrotask(() => console.log('nested'));
      });
    expect:
      - profiles: browser
        orders:
          - [await 1, microtask, await 2, nested, timeout]

  - name: scripted-click-has-no-checkpoint
    rule: With script on the stack, microtasks wait until all listeners and the script are done.
    script: |
      const button = document.createElement('button');
      for (const name of ['a', 'b']) {
        button.addEventListener('click', () => {
          console.log(name);
          Promise.resolve().then(() => console.log(name + ' promise'));
        });
      }
      button.dispatchEvent(new Event('click'));
      console.log('end');
    expect:
      - profiles: browser
        orders:
          - [a, b, end, a promise, b promise]

  - name: real-click-has-checkpoints
    rule: After each listener of a user's click, microtasks run.
    script: |
      for (const name of ['a', 'b']) {
        document.addEventListener('click', () => {
          console.log(name);
          Promise.resolve().then(() => console.log(name + ' promise'));
        });
      }
    clicks: [body]
    expect:
      - profiles: browser
        orders:
          - [a, a promise, b, b promise]

  - name: real-click-travels-the-tree
    rule: A user's click is captured and bubbles, with microtasks at each stop.
    script: |
      const outer = document.body.appendChild(document.createElement('div'));
      const inner = outer.appendChild(document.createElement('button'));
      inner.id = 'inner';
      const listener = (name) => () => {
        console.log(name);
        queueMicrotask(() => console.log(name + ' microtask'));
      };
      outer.addEventListener('click', listener('bubble'));
      inner.onclick = listener('target');
      outer.addEventListener('click', listener('capture'), true);
    clicks: ['#inner']
    expect:
      - profiles: browser
        orders:
          - [capture, capture microtask, target, target microtask, bubble, bubble microtask]

  - name: click-method-travels-the-tree
    rule: element.click() takes the same way, but its microtasks wait for the script.
    script: |
      const outer = document.body.appendChild(document.createElement('div'));
      const inner = outer.appendChild(document.createElement('button'));
      inner.id = 'inner';
      const listener = (name) => () => {
        console.log(name);
        queueMicrotask(() => console.log(name + ' microtask'));
      };
      outer.addEventListener('click', listener('bubble'));
      inner.onclick = listener('target');
      outer.addEventListener('click', listener('capture'), true);
      inner.click();
    expect:
      - profiles: browser
        orders:
          - [capture, target, bubble, capture microtask, target microtask, bubble microtask]

  - name: microtask-stops-a-real-click
    rule: A microtask can still stop a user's click, but not a script's.
    script: |
      const outer = document.body.appendChild(document.createElement('div'));
      const inner = outer.appendChild(document.createElement('button'));
      inner.id = 'inner';
      inner.addEventListener('click', (event) => {
        console.log(event.isTrusted ? 'user' : 'script');
        queueMicrotask(() => event.stopPropagation());
      });
      outer.addEventListener('click', () => console.log('bubbled'));
      inner.click();
    clicks: ['#inner']
    expect:
      - profiles: browser
        orders:
          - [script, bubbled, user]

  - name: listeners-change-during-dispatch
    rule: A listener that is removed during a dispatch is skipped, and one that is added waits for the next.
    script: |
      const target = new EventTarget();
      const removed = () => console.log('removed');
      target.addEventListener('ping', () => {
        console.log('once');
        target.removeEventListener('ping', removed);
        target.addEventListener('ping', () => console.log('added'));
      }, { once: true });
      target.addEventListener('ping', removed);
      target.dispatchEvent(new Event('ping'));
      console.log('between');
      target.dispatchEvent(new Event('ping'));
    expect:
      - profiles: browser
        orders:
          - [once, between, added]

  - name: frame-follows-a-click
    rule: Chromium renders straight after a click, before a zero timer.
    script: |
      document.addEventListener('click', () => {
        setTimeout(() => console.log('timeout'));
        requestAnimationFrame(() => console.log('frame'));
      });
    clicks: [body]
    expect:
      - profiles: browser
        partial: true
        orders:
          - [frame, timeout]

  - name: loading-events
    rule: DOMContentLoaded and then load follow the script and its microtasks.
    script: |
      onload = () => console.log('load', document.readyState);
      document.addEventListener('DOMContentLoaded', () => console.log('parsed', document.readyState));
      queueMicrotask(() => console.log('microtask', document.readyState));
    expect:
      - profiles: browser
        orders:
          - [microtask loading, parsed interactive, load complete]

  - name: ready-state-changes
    rule: readystatechange precedes each loading event, and pageshow follows load.
    script: |
      const listener = (event) => {
        console.log(event.type, document.readyState, event.target === document);
        queueMicrotask(() => console.log('microtask'));
      };
      onpageshow = onload = document.onreadystatechange = listener;
      document.addEventListener('DOMContentLoaded', listener);
    expect:
      - profiles: browser
        orders:
          - [readystatechange interactive true, microtask, DOMContentLoaded interactive true, microtask, readystatechange complete true, microtask, load complete true, microtask, pageshow complete true, microtask]

  - name: load-and-pageshow-share-a-task
    rule: No timer comes between load and pageshow.
    script: |
      addEventListener('load', () => {
        console.log('load');
        setTimeout(() => console.log('timeout'));
      });
      addEventListener('pageshow', () => console.log('pageshow'));
    expect:
      - profiles: browser
        orders:
          - [load, pageshow, timeout]

  - name: body-onload-is-the-windows
    rule: The body's onload replaces the window's handler, and keeps its place among the listeners.
    script: |
      onload = () => console.log('replaced');
      addEventListener('load', () => console.log('listener'));
      document.body.onload = () => console.log('body');
    expect:
      - profiles: browser
        orders:
          - [body, listener]

  - name: hashchange-is-a-task
    rule: Each change of the fragment queues a hashchange, by when the address has moved on.
    script: |
      onhashchange = () => console.log('hashchange', location.hash);
      location.hash = 'a';
      location.hash = '#a';
      location.hash = 'b';
      queueMicrotask(() => console.log('microtask', location.hash));
    expect:
      - profiles: browser
        orders:
          - ['microtask #b', 'hashchange #b', 'hashchange #b']

  - name: hashchange-and-rejection-keep-order
    rule: hashchange and unhandledrejection come from one task source.
    script: |
      onhashchange = onunhandledrejection = ({ type }) => console.log(type);
      Promise.reject('x');
      location.hash = 'a';
    expect:
      - profiles: browser
        orders:
          - [hashchange, unhandledrejection]

  - name: message-vs-zero-timeout
    rule: Messages and timers are different task sources, so the standard allows any interleaving.
    script: |
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = (event) => console.log(event.data);
      port2.postMessage('message 1');
      setTimeout(() => console.log('timeout 1'), 0);
      port2.postMessage('message 2');
      setTimeout(() => console.log('timeout 2'), 0);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [message 1, timeout 1, timeout 2, message 2]

  - name: port-keeps-order
    rule: A port delivers in order, once it is started, with microtasks between messages.
    script: |
      const { port1, port2 } = new MessageChannel();
      port1.addEventListener('message', ({ data }) => {
        console.log(data);
        queueMicrotask(() => console.log(data + ' microtask'));
      });
      port2.postMessage('a');
      port2.postMessage('b');
      setTimeout(() => {
        console.log('start');
        port1.start();
      }, 5);
    expect:
      - profiles: browser
        orders:
          - [start, a, a microtask, b, b microtask]

  - name: ports-take-turns
    rule: Chromium lets the first messages of two ports take turns, where the standard keeps the order of posting.
    script: |
      const [a, b] = [new MessageChannel(), new MessageChannel()];
      a.port1.onmessage = b.port1.onmessage = ({ data }) => console.log(data);
      for (const data of ['b1', 'b2']) b.port2.postMessage(data);
      for (const data of ['a1', 'a2']) a.port2.postMessage(data);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [b1, a1, b2, a2]

  - name: ports-share-one-queue
    rule: Messages to different ports arrive in the order of posting.
    script: |
      for (const name of ['a', 'b', 'c', 'd', 'e']) {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => console.log(data);
        port2.postMessage(name);
      }
    expect:
      - profiles: browser
        orders:
          - [a, b, c, d, e]

  - name: port-backlog-goes-together
    rule: Once a port's first message is delivered, Chromium queues all that wait behind it.
    script: |
      const [a, b] = [new MessageChannel(), new MessageChannel()];
      a.port1.onmessage = b.port1.onmessage = ({ data }) => console.log(data);
      for (const data of ['b1', 'b2', 'b3']) b.port2.postMessage(data);
      for (const data of ['a1', 'a2', 'a3']) a.port2.postMessage(data);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [b1, a1, b2, b3, a2, a3]

  - name: reply-waits-for-older-messages
    rule: A reply goes behind the messages that other ports already have.
    script: |
      const [a, b] = [new MessageChannel(), new MessageChannel()];
      a.port1.onmessage = ({ data }) => {
        console.log(data);
        a.port1.postMessage('reply');
      };
      a.port2.onmessage = b.port1.onmessage = ({ data }) => console.log(data);
      a.port2.postMessage('request');
      b.port2.postMessage('other');
    expect:
      - profiles: browser
        orders:
          - [request, other, reply]

  - name: window-messages-keep-order
    rule: window.postMessage copies its data, and delivers in order in later tasks.
    script: |
      onmessage = ({ data }) => console.log(data.name);
      const data = { name: 'first' };
      postMessage(data, '*');
      data.name = 'second';
      postMessage(data);
      console.log('posted');
    expect:
      - profiles: browser
        orders:
          - [posted, first, second]

  - name: animation-frame-batch
    rule: Callbacks of one frame run together with checkpoints between; a nested request waits for the next frame.
    script: |
      requestAnimationFrame((first) => {
        console.log('a');
        Promise.resolve().then(() => console.log('a promise'));
        setTimeout(() => console.log('timeout'), 0);
        requestAnimationFrame((next) => console.log(next > first ? 'nested, later frame' : 'nested, same time'));
      });
      requestAnimationFrame(() => console.log('b'));
    expect:
      - profiles: browser
        partial: true
        orders:
          - [a, a promise, b, timeout, 'nested, later frame']

  - name: animation-frame-vs-timeout-race
    rule: A frame may come before or after a zero timer.
    script: |
      setTimeout(() => {
        requestAnimationFrame(() => console.log('frame'));
        setTimeout(() => console.log('timeout'), 0);
      }, 50);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [timeout, frame]

  - name: frame-cancelled-within-a-frame
    rule: A frame callback can cancel a later one of the same frame.
    script: |
      requestAnimationFrame(() => {
        console.log('a');
        cancelAnimationFrame(second);
        requestAnimationFrame(() => console.log('next frame'));
      });
      const second = requestAnimationFrame(() => console.log('b'));
      requestAnimationFrame(() => console.log('c'));
    expect:
      - profiles: browser
        orders:
          - [a, c, next frame]

  - name: network-vs-timeout-race
    rule: XHR and fetch of the page's own address finish in later tasks, in no fixed order.
    script: |
      const request = new XMLHttpRequest();
      request.onload = () => {
        console.log('xhr load');
        Promise.resolve().then(() => console.log('xhr promise'));
      };
      request.onloadend = () => console.log('xhr loadend');
      request.open('GET', location.href);
      request.send();
      fetch(location.href).then(() => console.log('fetch'));
      setTimeout(() => console.log('timeout'), 0);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [timeout, xhr load, xhr promise, xhr loadend, fetch]
          - [timeout, fetch, xhr load, xhr promise, xhr loadend]
          - [xhr load, xhr promise, xhr loadend, fetch, timeout]

  - name: request-states
    rule: An XMLHttpRequest goes through its states in later tasks, with microtasks between its events.
    script: |
      const request = new XMLHttpRequest();
      for (const type of ['readystatechange', 'loadstart', 'load', 'loadend']) {
        request.addEventListener(type, () => console.log(type + ' ' + request.readyState));
      }
      request.onload = () => queueMicrotask(() => console.log('microtask'));
      request.open('GET', '/data');
      request.send();
      console.log('sent');
    expect:
      - profiles: browser
        orders:
          - [readystatechange 1, loadstart 1, sent, readystatechange 2, readystatechange 3, readystatechange 4, load 4, microtask, loadend 4]

  - name: request-abort-is-synchronous
    rule: Aborting an XMLHttpRequest fires its events at once, and no load.
    script: |
      const request = new XMLHttpRequest();
      request.open('GET', '/data');
      for (const type of ['readystatechange', 'abort', 'load', 'loadend']) {
        request.addEventListener(type, () => console.log(type + ' ' + request.readyState));
      }
      request.send();
      request.abort();
      console.log('end ' + request.readyState);
    expect:
      - profiles: browser
        orders:
          - [readystatechange 4, abort 4, loadend 4, end 0]

  - name: response-body-takes-a-task
    rule: Reading the body of a response takes another task.
    script: |
      fetch('/data').then((response) => {
        response.json().then(() => console.log('body'));
        Promise.resolve().then().then().then(() => console.log('microtasks'));
      });
    expect:
      - profiles: browser
        orders:
          - [microtasks, body]

  - name: aborted-fetch-rejects-at-once
    rule: Aborting rejects a fetch in the caller's own microtask checkpoint.
    script: |
      const controller = new AbortController();
      fetch('/data', { signal: controller.signal }).catch((error) => console.log(error.name));
      queueMicrotask(() => console.log('before'));
      controller.abort();
      queueMicrotask(() => console.log('after'));
    expect:
      - profiles: browser
        orders:
          - [before, AbortError, after]

  - name: aborted-fetch-rejects-after-listeners
    rule: A fetch is rejected after every listener of its signal, and so after their microtasks.
    script: |
      const controller = new AbortController();
      const listen = (name) =>
        controller.signal.addEventListener('abort', () => {
          console.log(name);
          queueMicrotask(() => console.log(name + ' microtask'));
        });
      listen('a');
      fetch('/data', { signal: controller.signal }).catch((error) => console.log(error.name));
      listen('b');
      controller.abort();
      queueMicrotask(() => console.log('after'));
    expect:
      - profiles: browser
        orders:
          - [a, b, a microtask, b microtask, AbortError, after]

  - name: timed-out-fetch-rejects-after-listeners
    rule: When a signal times out, each listener's microtasks run before the fetch is rejected.
    script: |
      const signal = AbortSignal.timeout(0);
      fetch('/data', { signal }).catch((error) => console.log(error.name));
      for (const name of ['a', 'b']) {
        signal.addEventListener('abort', () => {
          console.log(name);
          queueMicrotask(() => console.log(name + ' microtask'));
        });
      }
    expect:
      - profiles: browser
        partial: true
        orders:
          - [a, a microtask, b, b microtask, TimeoutError]

  - name: aborted-body-rejects-after-listeners
    rule: The reading of a body is rejected after the signal's listeners too.
    script: |
      const controller = new AbortController();
      controller.signal.onabort = () => queueMicrotask(() => console.log('listener microtask'));
      fetch('/data', { signal: controller.signal }).then((response) => {
        response.text().catch(console.log);
        controller.abort('reason');
        queueMicrotask(() => console.log('after'));
      });
    expect:
      - profiles: browser
        orders:
          - [listener microtask, reason, after]

  - name: abort-timeouts-keep-order
    rule: A signal times out after every earlier one whose delay is no longer.
    script: |
      for (const [name, delay] of [['a', 0], ['b', 5], ['c', 5], ['d', 6]]) {
        AbortSignal.timeout(delay).onabort = () => console.log(name);
      }
    expect:
      - profiles: browser
        orders:
          - [a, b, c, d]

  - name: rejection-event-is-a-task
    rule: unhandledrejection is a queued task, and an error in a timer does not stop later timers.
    script: |
      addEventListener('unhandledrejection', () => console.log('unhandled'));
      addEventListener('error', () => console.log('error'));
      setTimeout(() => {
        Promise.resolve().then(() => console.log('promise'));
        throw new Error('x');
      }, 0);
      Promise.reject(new Error('x'));
      setTimeout(() => console.log('timeout'), 0);
    expect:
      - profiles: browser
        partial: true
        orders:
          - [error, promise, timeout, unhandled]

  - name: script-error-precedes-microtasks
    rule: The main script's error is reported before its microtasks, with none between the listeners.
    script: |
      for (const name of ['a', 'b']) {
        addEventListener('error', (event) => {
          console.log(name, event.message);
          queueMicrotask(() => console.log(name + ' microtask'));
        });
      }
      queueMicrotask(() => console.log('microtask'));
      throw new Error('x');
    expect:
      - profiles: browser
        orders:
          - ['a Uncaught Error: x', 'b Uncaught Error: x', microtask, a microtask, b microtask]

  - name: listener-error-spares-the-rest
    rule: An error in a listener reaches neither the next listener nor the dispatcher.
    script: |
      addEventListener('error', () => console.log('error'));
      const target = new EventTarget();
      target.addEventListener('ping', () => {
        throw new Error('x');
      });
      target.addEventListener('ping', () => console.log('second'));
      target.dispatchEvent(new Event('ping'));
      console.log('end');
    expect:
      - profiles: browser
        orders:
          - [error, second, end]

  - name: late-handler-fires-rejectionhandled
    rule: A handler in the same checkpoint is in time; one after the event causes rejectionhandled.
    script: |
      const [early, late] = [Promise.reject('early'), Promise.reject('late')];
      queueMicrotask(() => early.catch(() => {}));
      onunhandledrejection = ({ reason }) => {
        console.log('unhandled', reason);
        setTimeout(() => late.catch(() => console.log('caught')));
      };
      onrejectionhandled = ({ reason }) => console.log('handled', reason);
    expect:
      - profiles: browser
        orders:
          - [unhandled late, caught, handled late]
