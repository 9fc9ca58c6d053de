// Makes a script for a page: callbacks of every kind, which use listed members as they are meant to
// be used and, in every other script, also members and arguments of any sort.
'use strict';

const { oddUse } = require('./page_oddities');

const PREAMBLE = `const log = (...values) => console.log(...values.map((value) => (Object(value) === value || typeof value === 'symbol' ? typeof value : value)));
const runs = {};
const enter = (name) => (runs[name] = (runs[name] ?? 0) + 1) <= 2;
const outer = document.body.appendChild(document.createElement('div'));
const inner = outer.appendChild(document.createElement('button'));
const bus = new EventTarget();
const controller = new AbortController();
const channels = [new MessageChannel(), new MessageChannel()];
const request = new XMLHttpRequest();
const rejected = [];
let timer, frame, listener, kept = new Event('kept');
`;
const FILES = { 'data.json': '{"a":1}', 'text.txt': 'text' };
/** More callbacks than this would have a search spend its time on their orders. */
const MOST_CALLBACKS = 7;

const NODES = ['inner', 'outer', 'document.body', 'document'];
const TARGETS = [...NODES, 'window', 'bus'];
const PORTS = ['channels[0].port1', 'channels[0].port2', 'channels[1].port1'];
const PEERS = ['channels[0].port2', 'channels[0].port1', 'channels[1].port2'];
const DELAYS = ['0', '0', 'undefined', '1', '3', '"2"', '-1', '10'];
const PATHS = ['"/data.json"', '"text.txt"'];
const OPTIONS = [
  'false',
  'true',
  '{ once: true }',
  '{ passive: true }',
  '{ signal: controller.signal }',
];
const THROWN = ['new Error("e")', 'new TypeError("t")', '"text"', '1'];
const WINDOW_EVENTS =
  'load pageshow hashchange message error unhandledrejection rejectionhandled'.split(' ');
const REQUEST_EVENTS = 'loadstart readystatechange progress load loadend abort'.split(' ');
const EVENT_FIELDS = 'type eventPhase bubbles cancelable composed isTrusted defaultPrevented'.split(
  ' ',
);
const STATES = `document.readyState location.hash request.readyState request.status timer frame
  controller.signal.aborted inner.parentNode===outer document.contains(inner) kept.eventPhase
  kept.currentTarget kept.defaultPrevented inner.id outer.className`.split(/\s+/);

class Writer {
  #callbacks = 0;

  /** @param {() => number} random */
  constructor(random) {
    this.random = random;
    this.oddness = random() < 0.5 ? 0 : 0.15;
    // A script about a few things has them meet more often.
    this.topics = [0, 1, 2].map(() => this.pick(Object.values(TOPICS)));
  }

  /**
   * @template T
   * @param {T[]} choices
   */
  pick(choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** @param {number} count */
  statements(count) {
    return Array.from({ length: count }, () => {
      const statement =
        this.random() < this.oddness
          ? oddUse((choices) => this.pick(choices))
          : this.pick(this.random() < 0.75 ? this.pick(this.topics) : TOPICS.basics)(this);
      return `try { ${statement}; } catch (error) { log('caught', error.name); }`;
    }).join('\n');
  }

  /** @param {string} [first] A statement that can use the parameter `value`. */
  callback(first = '') {
    const name = `'c${++this.#callbacks}'`;
    const count = this.#callbacks > MOST_CALLBACKS ? 0 : this.pick([0, 1, 1, 2]);
    const microtask = this.random() < 0.4 ? `queueMicrotask(() => log(${name}, 'microtask'));` : '';
    const last = this.random() < 0.08 ? `throw ${this.pick(THROWN)};` : '';
    const body = `log(${name}); ${first}; ${microtask}\n${this.statements(count)} ${last}`;
    return `(${first ? 'value' : ''}) => { if (!enter(${name})) return; ${body} }`;
  }

  listener() {
    return this.callback(
      this.pick([
        `log(value.${this.pick(EVENT_FIELDS)})`,
        `log(value.target === ${this.pick(TARGETS)}, value.composedPath().length)`,
        `value.${this.pick(['preventDefault', 'stopPropagation', 'stopImmediatePropagation'])}()`,
        'kept = value',
      ]),
    );
  }

  /**
   * @param {string} target
   * @param {string} type
   */
  listen(target, type, callback = this.listener()) {
    if (this.random() < 0.4) return `${target}.on${type} = ${callback}`;
    const options = this.random() < 0.6 ? '' : `, ${this.pick(OPTIONS)}`;
    return `${target}.addEventListener('${type}', listener = ${callback}${options})`;
  }
}

/** @type {Record<string, ((writer: Writer) => string)[]>} */
const TOPICS = {
  basics: [
    (w) => `log(${w.pick(STATES)})`,
    (w) => `queueMicrotask(${w.callback()})`,
    (w) => `Promise.resolve().then(${w.callback()})`,
    (w) => `timer = setTimeout(${w.callback()}, ${w.pick(DELAYS)})`,
  ],
  timers: [
    (w) => `timer = setTimeout(${w.callback()}, ${w.pick(DELAYS)})`,
    (w) =>
      `let left = 2; const own = setInterval(() => { if (--left === 0) clearInterval(own); (${w.callback()})(); }, ${w.pick(DELAYS)})`,
    (w) => `frame = requestAnimationFrame(${w.callback()})`,
    (w) => w.pick(['clearTimeout(timer)', 'cancelAnimationFrame(frame)']),
  ],
  events: [
    (w) => w.listen(w.pick(TARGETS), 'click'),
    (w) => w.listen(w.pick(NODES), 'click'),
    (w) =>
      `${w.pick(TARGETS)}.removeEventListener('click', listener, ${w.pick(['true', 'false'])})`,
    (w) =>
      `log(${w.pick(TARGETS)}.dispatchEvent(new ${w.pick(['Event', 'CustomEvent', 'MouseEvent'])}('click', { bubbles: ${w.pick([true, false])}, cancelable: true })))`,
    (w) => `${w.pick(['inner', 'outer'])}.click()`,
    (w) =>
      w.pick([
        'inner.remove()',
        'outer.append(inner)',
        'outer.textContent = 1',
        'inner.id = "named"',
        'log("named" in window)',
      ]),
  ],
  messages: [
    (w) => w.listen(w.pick(PORTS), 'message', w.callback('log(value.data)')),
    (w) => `for (const port of [${PORTS}]) port.onmessage = ${w.callback('log(value.data)')}`,
    (w) =>
      `for (const data of [${w.pick(['1', '2, 3', '4, 5, 6'])}]) ${w.pick(PEERS)}.postMessage(data)`,
    (w) => `${w.pick(PEERS)}.postMessage(7); ${w.pick(PEERS)}.postMessage(8)`,
    (w) => `${w.pick(PORTS)}.${w.pick(['start', 'start', 'close'])}()`,
    (w) => `${w.listen('window', 'message', w.callback('log(value.data)'))}; postMessage(9, '*')`,
  ],
  loading: [
    (w) => w.listen('window', w.pick(WINDOW_EVENTS.slice(0, 3))),
    (w) => w.listen('document', 'readystatechange'),
    (w) =>
      `${w.pick(['document', 'window'])}.addEventListener('DOMContentLoaded', ${w.listener()})`,
    (w) => `document.body.on${w.pick(WINDOW_EVENTS.slice(0, 3))} = ${w.listener()}`,
    (w) => `location.hash = '${w.pick(['a', '#a', 'b', '', '#'])}'`,
  ],
  errors: [
    (w) => `addEventListener('${w.pick(WINDOW_EVENTS.slice(4))}', ${w.listener()})`,
    (w) => `addEventListener('error', ${w.callback('log(value.message)')})`,
    (w) => w.listen('window', 'unhandledrejection', w.callback('log(value.reason)')),
    (w) => `rejected.push(Promise.reject(${w.pick(THROWN)}))`,
    (w) => `rejected.pop()?.catch(${w.callback()})`,
    (w) => `reportError(${w.pick(THROWN)})`,
  ],
  signals: [
    (w) => w.listen('controller.signal', 'abort'),
    (w) => `controller.abort(${w.pick(['', '"why"'])})`,
    (w) => `AbortSignal.timeout(${w.pick([0, 1, 1, 5])}).onabort = ${w.listener()}`,
    (w) => {
      const signal = w.pick([
        'controller.signal',
        'controller.signal',
        'AbortSignal.timeout(1)',
        'undefined',
      ]);
      const read = w.pick([
        '(response) => response.text()',
        '(response) => response.json()',
        w.callback('log(value.ok)'),
      ]);
      return `fetch(${w.pick(PATHS)}, { signal: ${signal} }).then(${read}).then(log, (error) => log(error.name))`;
    },
  ],
  requests: [
    (w) => w.listen('request', w.pick(REQUEST_EVENTS)),
    (w) => `request.open('${w.pick(['GET', 'POST'])}', ${w.pick(PATHS)}); request.send()`,
    (w) =>
      `request.onloadend = ${w.callback('log(request.response)')}; request.open('GET', ${w.pick(PATHS)}); request.send()`,
    (w) =>
      w.pick([
        'request.abort()',
        'request.send()',
        'log(request.response)',
        'request.responseType = "json"',
      ]),
  ],
};

/** @param {() => number} random Gives numbers from 0 to below 1. */
module.exports = function pageScript(random) {
  const writer = new Writer(random);
  return { script: `${PREAMBLE}${writer.statements(writer.pick([4, 5, 6, 7]))}\n`, files: FILES };
};
