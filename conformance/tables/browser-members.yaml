# Each member that engine/js/lib/browser/verified.js lists, with each kind of argument that it allows.
version: 1
topic: browser-members
cases:
  - name: window
    rule: The window is its own parent, and names its interface.
    script: |
      console.log(window === globalThis, self === window, top === window, parent === window);
      console.log(String(window), window instanceof EventTarget, typeof performance.now);
      console.log(window.document === document, window.location === location, typeof console);
      console.info('info', 1.5, NaN, true, null, undefined);
      console.debug(1, '%s', 'debug');
      console.log('100%');
      console.log();
      console.warn({ on: 'standard error' });
      console.error(['on standard error']);
    expect:
      - profiles: browser
        orders:
          - [true true true true, "[object Window] true function", true true object, info 1.5 NaN true null undefined, 1 %s debug, 100%, ""]

  - name: existence
    rule: What Chromium lacks is absent, and a script's own properties are its own.
    script: |
      console.log(typeof setImmediate, typeof SharedArrayBuffer, typeof InternalError, typeof attachEvent);
      console.log('onhashchange' in window, 'attachEvent' in document, 'onmessage' in new MessageChannel().port1);
      console.log('prototype' in fetch, setTimeout.name, addEventListener.length);
      console.log(document.body.mine, new Event('ping').detail, new AbortController().aborted);
      document.body.mine = 1;
      var count = 2;
      var self = 5;
      function close() {
        return 3;
      }
      const status = 4;
      console.log(document.body.mine, window.count, close(), status, window.self);
    expect:
      - profiles: browser
        orders:
          - [undefined undefined undefined undefined, true false true, false setTimeout 2, undefined undefined undefined, 1 2 3 4 5]

  - name: timer-handles
    rule: Timers and frames each count from 1, and any of these clears nothing.
    script: |
      const handles = [setTimeout(() => {}), setInterval(() => {}, null), setTimeout('1', '1'), setTimeout(undefined)];
      console.log(...handles, requestAnimationFrame(() => console.log('cancelled')));
      clearTimeout(handles[1]);
      handles.forEach(clearInterval);
      cancelAnimationFrame(1);
      for (const handle of [undefined, null, 0, 99, -1, NaN]) {
        console.log(clearTimeout(handle), clearInterval(handle), cancelAnimationFrame(handle));
      }
    expect:
      - profiles: browser
        orders:
          - [1 2 3 4 1, undefined undefined undefined, undefined undefined undefined, undefined undefined undefined, undefined undefined undefined, undefined undefined undefined, undefined undefined undefined]

  - name: wrapped-functions
    rule: A script can wrap the scheduling functions and the console.
    script: |
      const { log } = console;
      console.log = (text) => log('wrapped ' + text);
      for (const name of ['setTimeout', 'queueMicrotask']) {
        const original = window[name];
        window[name] = (callback) => original(() => callback(name));
        window[name](console.log);
      }
    expect:
      - profiles: browser
        orders:
          - [wrapped queueMicrotask, wrapped setTimeout]

  - name: busy-wait
    rule: A busy-wait on performance.now lets no timer in, and further arguments are ignored.
    script: |
      setTimeout(() => requestAnimationFrame(() => console.log('frame'), 1), 1);
      queueMicrotask((value) => console.log(value, new EventTarget(1) instanceof EventTarget), 1);
      const end = performance.now() + 3;
      while (performance.now() < end);
      console.log('waited');
    expect:
      - profiles: browser
        orders:
          - [waited, undefined true, frame]

  - name: conversions
    rule: Plain data is copied, and text is encoded, as on Node.
    script: |
      const data = { list: [1, , 'a', null], nested: { big: 1n } };
      data.self = data;
      const copy = structuredClone(data);
      console.log(copy !== data, copy.self === copy, copy.list.join(), 1 in copy.list, typeof copy.nested.big);
      console.log(btoa('ab~'), btoa('a'), atob('YWJ+'), atob('YQ=='));
      const bytes = new TextEncoder().encode('aé€');
      console.log(bytes.join(), new TextDecoder().decode(bytes), new TextDecoder().decode(bytes.subarray(0, 2)));
      for (const error of [new DOMException(), new DOMException('text', 'AbortError')]) {
        console.log(error.name, error.message, error.code, error instanceof Error, String(error));
        console.log(error[Symbol.toStringTag]);
      }
    expect:
      - profiles: browser
        orders:
          - ["true true 1,,a, false bigint", YWJ+ YQ== ab~ a, "97,195,169,226,130,172 aé€ a�", Error  0 true Error, DOMException, "AbortError text 20 true AbortError: text", DOMException]

  - name: event-fields
    rule: An event has the fields that its options give it.
    script: |
      const options = { bubbles: true, cancelable: true, composed: true };
      for (const event of [new Event('a'), new Event('b', options), new MouseEvent('c', options), new CustomEvent('d')]) {
        event.preventDefault();
        const { type, bubbles, cancelable, composed, defaultPrevented, isTrusted } = event;
        console.log(type, bubbles, cancelable, composed, defaultPrevented, isTrusted);
        console.log(event.target, event.currentTarget, event.eventPhase, event.composedPath().length);
      }
      console.log(Event.NONE, Event.CAPTURING_PHASE, Event.AT_TARGET, Event.BUBBLING_PHASE);
      console.log(new CustomEvent('e').detail, new CustomEvent('e', { detail: 0 }).detail, new MouseEvent('e').button);
      console.log(String(new Event('e')), String(new CustomEvent('e')), String(new EventTarget()));
    expect:
      - profiles: browser
        orders:
          - [a false false false false false, null null 0 0, b true true true true false, null null 0 0, c true true true true false, null null 0 0, d false false false false false, null null 0 0, 0 1 2 3, null 0 0, "[object Event] [object CustomEvent] [object EventTarget]"]

  - name: event-path
    rule: An event knows where it is on its way, and can be stopped there.
    script: |
      const item = document.body.appendChild(document.createElement('li'));
      const targets = { window, document, body: document.body, item };
      for (const [name, target] of Object.entries(targets)) {
        for (const capture of [true, false]) {
          const listener = (event) => {
            console.log(name, event.eventPhase, event.currentTarget === target, event.target === item);
            if (event.detail === name) event.stopPropagation();
          };
          target.addEventListener('ping', listener, { capture });
        }
      }
      item.addEventListener('ping', (event) => {
        console.log(event.composedPath().length);
        event.stopImmediatePropagation();
      });
      item.addEventListener('ping', () => console.log('never'));
      for (const detail of ['none', 'document']) item.dispatchEvent(new CustomEvent('ping', { bubbles: true, detail }));
    expect:
      - profiles: browser
        orders:
          - [window 1 true true, document 1 true true, body 1 true true, item 2 true true, item 2 true true, 5, window 1 true true, document 1 true true]

  - name: listener-options
    rule: A listener may be an object, be passive, run once or end with a signal.
    script: |
      class Bus extends EventTarget {}
      const [bus, controller] = [new Bus(), new AbortController()];
      const listener = { handleEvent: (event) => console.log('object', event.target === bus) };
      bus.addEventListener('ping', listener);
      bus.addEventListener('ping', listener, false);
      bus.addEventListener('ping', null);
      bus.addEventListener('ping', (event) => event.preventDefault(), { passive: true });
      bus.addEventListener('ping', () => console.log('once'), { once: true });
      bus.addEventListener('ping', () => console.log('signal'), { signal: controller.signal });
      console.log(bus.dispatchEvent(new Event('ping', { cancelable: true })));
      controller.abort();
      bus.removeEventListener('ping', listener, true);
      bus.removeEventListener('ping', undefined);
      bus.addEventListener('ping', (event) => {
        event.preventDefault();
        try {
          bus.dispatchEvent(event);
        } catch (error) {
          console.log(error.name, error.message);
        }
      });
      console.log(bus.dispatchEvent(new Event('ping', { cancelable: true })));
    expect:
      - profiles: browser
        orders:
          - [object true, once, signal, true, object true, "InvalidStateError Failed to execute 'dispatchEvent' on 'EventTarget': The event is already being dispatched.", false]

  - name: handlers
    rule: Each on... property is a listener, which cancels by returning false.
    script: |
      const user = ['onchange', 'onclick', 'ondblclick', 'oninput', 'onkeydown', 'onkeyup', 'onmousedown', 'onmouseup', 'onpointerdown', 'onpointerup', 'onsubmit'];
      const owners = [
        [window, [...user, 'onerror', 'onmessage', 'onrejectionhandled', 'onunhandledrejection']],
        [window, ['onhashchange', 'onload', 'onpageshow']],
        [document, [...user, 'onreadystatechange']],
        [document.createElement('div'), user],
        [new AbortController().signal, ['onabort']],
        [new MessageChannel().port1, ['onmessage']],
        [new XMLHttpRequest(), ['onabort', 'onerror', 'onload', 'onloadend', 'onloadstart', 'onprogress', 'onreadystatechange', 'ontimeout']],
      ];
      for (const [target, names] of owners) {
        const results = names.map((name) => {
          const send = () => target.dispatchEvent(new Event(name.slice(2), { cancelable: true }));
          const before = target[name];
          target[name] = () => false;
          const during = [typeof target[name], send()];
          target[name] = undefined;
          return [before, ...during, target[name], send()].map(String).join(' ');
        });
        console.log(...new Set(results));
      }
      for (const name of ['onhashchange', 'onload', 'onpageshow']) {
        document.body[name] = () => {};
        console.log(window[name] === document.body[name]);
      }
    expect:
      - profiles: browser
        orders:
          - [null function false null true, null function false null true, null function false null true, null function false null true, null function false null true, null function false null true, null function false null true, true, true, true]

  - name: error-events
    rule: An error event has the thrown value and its text, and true from onerror cancels it.
    script: |
      onerror = (message) => (console.log(message), true);
      addEventListener('error', (event) => {
        console.log(event instanceof ErrorEvent, event.message, String(event.error), event.defaultPrevented);
      });
      class Named extends Error {
        name = 'Named';
      }
      for (const value of [1, 'text', null, new TypeError('type'), new Error(), new Named('named')]) reportError(value);
    expect:
      - profiles: browser
        orders:
          - [Uncaught 1, true Uncaught 1 1 true, Uncaught text, true Uncaught text text true, Uncaught null, true Uncaught null null true, "Uncaught TypeError: type", "true Uncaught TypeError: type TypeError: type true", Uncaught Error, true Uncaught Error Error true, "Uncaught Named: named", "true Uncaught Named: named Named: named true"]

  - name: rejection-events
    rule: A rejection's event has the promise and its reason.
    script: |
      const promise = Promise.reject('reason');
      onunhandledrejection = (event) => {
        console.log(event instanceof PromiseRejectionEvent, event.promise === promise, event.reason, event.cancelable);
      };
    expect:
      - profiles: browser
        orders:
          - [true true reason true]

  - name: loading-event-classes
    rule: Each event of the window has its class.
    script: |
      onpageshow = (event) => {
        console.log(event instanceof PageTransitionEvent, event.persisted, event.bubbles, event.isTrusted);
        console.log(location.hash === '');
        location.hash = '#/path?a=1';
      };
      onhashchange = (event) => {
        console.log(event instanceof HashChangeEvent, location.hash, event.target === window, event.bubbles);
        location.hash = '';
      };
    expect:
      - profiles: browser
        orders:
          - [true false true true, true, "true #/path?a=1 true false", true  true false]

  - name: address
    rule: The address is the origin and the root path.
    script: |
      console.log(location.href === location.origin + '/', location.toString() === location.href);
    expect:
      - profiles: browser
        orders:
          - [true true]

  - name: tree
    rule: Elements know their parents, and are found by id, class and tag.
    script: |
      const { body, documentElement } = document;
      const [list, first, second] = ['ul', 'li', 'li'].map((tag) => document.createElement(tag));
      list.append(first, second);
      [first.id, second.className] = ['first', 'item last'];
      console.log(body.appendChild(list) === list, list.tagName, list.nodeName, document.nodeName, first.id, second.className);
      console.log(body.parentElement === documentElement, documentElement.parentNode === document, documentElement.parentElement);
      console.log(document.getElementById('first') === first, document.querySelector('.last') === second, list.querySelector('LI') === first);
      console.log(list.querySelector('#none'), document.contains(first), first.contains(list), list.contains(null));
      console.log('first' in window, performance instanceof EventTarget);
      console.log(list.removeChild(first) === first, first.parentNode, 'first' in window);
      list.textContent = 'text';
      list.remove();
      console.log(second.parentNode, list.parentNode, document.hidden, document.visibilityState);
    expect:
      - profiles: browser
        orders:
          - ["true UL UL #document first item last", true true null, true true true, null true false false, true true, true null false, null null false visible]

  - name: inert-elements
    rule: A click on one of these elements is a pointer event, and causes nothing else.
    script: |
      const tags = 'article aside b button code div em footer h1 h2 h3 h4 h5 h6 header i li main nav ol p pre section span strong ul';
      const seen = new Set();
      document.onclick = (event) => {
        const { bubbles, cancelable, composed, isTrusted, button } = event;
        seen.add([event instanceof PointerEvent, event instanceof MouseEvent, bubbles, cancelable, composed, isTrusted, button].join(' '));
        event.target.click();
      };
      for (const tag of tags.split(' ')) document.body.appendChild(document.createElement(tag)).click();
      console.log(...seen);
    expect:
      - profiles: browser
        orders:
          - [true true true true true false 0]

  - name: signals
    rule: A signal has its reason from the first abort on.
    script: |
      const controller = new AbortController();
      const { signal } = controller;
      console.log(signal.aborted, signal.reason, signal.throwIfAborted(), signal instanceof AbortSignal, String(signal), String(controller));
      controller.abort(null);
      controller.abort('second');
      for (const each of [signal, AbortSignal.abort(), AbortSignal.abort('given')]) {
        try {
          each.throwIfAborted();
        } catch (thrown) {
          console.log(each.aborted, thrown === each.reason, String(thrown));
        }
      }
      AbortSignal.timeout(1).onabort = ({ target }) => console.log(String(target.reason));
    expect:
      - profiles: browser
        orders:
          - ["false undefined undefined true [object AbortSignal] [object AbortController]", true true null, "true true AbortError: signal is aborted without reason", true true given, "TimeoutError: signal timed out"]

  - name: messages
    rule: A message has a copy of its data, and a closed port sends no more.
    script: |
      const { port1, port2 } = new MessageChannel();
      port1.addEventListener('message', (event) => {
        console.log(event instanceof MessageEvent, port1 instanceof MessagePort, JSON.stringify(event.data), event.source);
        if (event.data === undefined) postMessage(null, '/');
      });
      port1.start();
      port2.postMessage({ list: [1] });
      port2.postMessage(undefined);
      port2.close();
      port2.postMessage('lost');
      onmessage = ({ data, source }) => console.log(data, source === window);
    expect:
      - profiles: browser
        orders:
          - ["true true {\"list\":[1]} null", true true undefined null, null true]

  - name: responses
    rule: A response can be read once.
    script: |
      (async () => {
        for (const method of ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'get', 'post']) {
          const body = /get/i.test(method) ? undefined : 'body';
          const response = await fetch('data.json?a=b#c', { method, body, headers: { 'Content-Type': 'text/plain', 'X-Mine': 'a' } });
          console.log(String(response), response.ok, response.status, response.statusText, response.bodyUsed, (await response.json()).a);
        }
        const response = await fetch('/data.json');
        console.log(await response.text(), response.bodyUsed, await response.json().catch(String));
      })();
    files:
      data.json: "{\"a\": 1}"
    expect:
      - profiles: browser
        orders:
          - ["[object Response] true 200 OK false 1", "[object Response] true 200 OK false 1", "[object Response] true 200 OK false 1", "[object Response] true 200 OK false 1", "[object Response] true 200 OK false 1", "[object Response] true 200 OK false 1", "[object Response] true 200 OK false 1", "{\"a\": 1} true TypeError: Failed to execute 'json' on 'Response': body stream already read"]

  - name: requests
    rule: An XMLHttpRequest has its answer as text or as JSON.
    script: |
      const request = new XMLHttpRequest();
      console.log(XMLHttpRequest.UNSENT, XMLHttpRequest.OPENED, XMLHttpRequest.HEADERS_RECEIVED, XMLHttpRequest.LOADING, XMLHttpRequest.DONE);
      console.log(request.UNSENT, request.OPENED, request.HEADERS_RECEIVED, request.LOADING, request.DONE);
      const steps = [['', 'text.txt'], ['text', 'data.json'], ['json', 'data.json'], ['json', 'text.txt']];
      function next() {
        if (steps.length === 0) return request.abort(), console.log(request.readyState, request.status);
        const [type, url] = steps.shift();
        request.open('POST', url, true);
        request.responseType = type;
        request.setRequestHeader('Accept', '*/*');
        console.log(request.readyState, request.status, request.statusText, request.response);
        request.send(type || null);
      }
      request.onload = (event) => {
        const isJson = request.responseType === 'json';
        console.log(event instanceof ProgressEvent, request.status, request.statusText, isJson ? JSON.stringify(request.response) : request.responseText);
        next();
      };
      try {
        request.send();
      } catch (error) {
        console.log(String(error));
      }
      next();
    files:
      data.json: "{\"a\": 1}"
      text.txt: "text"
    expect:
      - profiles: browser
        orders:
          - [0 1 2 3 4, 0 1 2 3 4, "InvalidStateError: Failed to execute 'send' on 'XMLHttpRequest': The object's state must be OPENED.", "1 0  ", true 200 OK text, "1 0  ", "true 200 OK {\"a\": 1}", 1 0  null, "true 200 OK {\"a\":1}", 1 0  null, true 200 OK null, 0 0]

  - name: handlers-by-name
    rule: Each handler property hears the event of its name, on an element, the document and the window.
    script: |
      const heard = [];
      const hear = (event) => void heard.push(event.type + (event.composed ? '!' : ''));
      const element = document.body.appendChild(document.createElement('div'));
      for (const on of [element, document, window]) {
        on.onchange = on.ondblclick = on.oninput = on.onkeydown = on.onkeyup = on.onsubmit = hear;
        on.onmousedown = on.onmouseup = on.onpointerdown = on.onpointerup = hear;
        for (const type of 'change dblclick input keydown keyup submit mousedown mouseup pointerdown pointerup'.split(' '))
          on.dispatchEvent(new Event(type, { composed: type === 'input' }));
        console.log(heard.splice(0).join());
      }
      document.body.onhashchange = document.body.onpageshow = hear;
      console.log(onhashchange === hear, onpageshow === hear);
      element.className = 'one two';
      console.log(document.documentElement.querySelector('.two') === element);
      const request = new XMLHttpRequest();
      request.onerror = request.onloadstart = request.onprogress = request.ontimeout = hear;
      for (const type of ['error', 'loadstart', 'progress', 'timeout']) request.dispatchEvent(new Event(type));
      console.log(heard.join());
    expect:
      - profiles: browser
        orders:
          - ["change,dblclick,input!,keydown,keyup,submit,mousedown,mouseup,pointerdown,pointerup", "change,dblclick,input!,keydown,keyup,submit,mousedown,mouseup,pointerdown,pointerup", "change,dblclick,input!,keydown,keyup,submit,mousedown,mouseup,pointerdown,pointerup", "true true", "true", "error,loadstart,progress,timeout"]

  - name: wrapped-by-name
    rule: A script may wrap the functions that schedule and print, and no other one calls its wrapper.
    script: |
      const calls = [];
      const wrap = (name, original) => (...args) => (calls.push(name), original(...args));
      setTimeout = wrap('setTimeout', setTimeout);
      setInterval = wrap('setInterval', setInterval);
      clearTimeout = wrap('clearTimeout', clearTimeout);
      clearInterval = wrap('clearInterval', clearInterval);
      queueMicrotask = wrap('queueMicrotask', queueMicrotask);
      requestAnimationFrame = wrap('requestAnimationFrame', requestAnimationFrame);
      cancelAnimationFrame = wrap('cancelAnimationFrame', cancelAnimationFrame);
      fetch = wrap('fetch', fetch);
      console.info = wrap('info', console.info);
      console.debug = wrap('debug', console.debug);
      console.error = wrap('error', console.error);
      console.warn = wrap('warn', console.warn);
      parent = 1;
      clearTimeout(setTimeout(() => {}));
      clearInterval(setInterval(() => {}));
      cancelAnimationFrame(requestAnimationFrame(() => {}));
      queueMicrotask(() => [console.info('a'), console.debug('b'), console.error('c'), console.warn('d')]);
      fetch('data.json').then(() => console.log(calls.join(), parent));
    files:
      data.json: "{}"
    expect:
      - profiles: browser
        orders:
          - ["a", "b", "setTimeout,clearTimeout,setInterval,clearInterval,requestAnimationFrame,cancelAnimationFrame,queueMicrotask,fetch,info,debug,error,warn 1"]
