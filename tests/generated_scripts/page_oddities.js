// Statements that use any member of a page's objects, listed or not, with arguments of any sort.
// None of them leaves the page, or names another origin.
'use strict';

const { readFileSync } = require('node:fs');

/** An expression for each owner of the recording. */
const OWNERS = {
  globalThis: 'window',
  console: 'console',
  location: 'location',
  performance: 'performance',
  Event: 'Event',
  AbortSignal: 'AbortSignal',
  'AbortController#': 'controller',
  'AbortSignal#': 'controller.signal',
  'CustomEvent#': 'new CustomEvent("a")',
  'DOMException#': 'new DOMException("a")',
  'Document#': 'document',
  'Element#': 'inner',
  'Event#': 'kept',
  'EventTarget#': 'bus',
  'MessagePort#': 'channels[0].port1',
  'XMLHttpRequest#': 'request',
  Promise: 'Promise',
  'Array#': '[]',
  'String#': '"a"',
};

/** @type {Record<string, string[]>} */
const MEMBERS = {};
const recording = `${__dirname}/../../engine/js/lib/browser/recorded_members.txt`;
for (const line of readFileSync(recording, 'latin1').split('\n')) {
  const [owner, name] = line.split(' ');
  if (owner in OWNERS && /^\w+$/.test(name)) (MEMBERS[owner] ??= ['absent']).push(name);
}

const VALUES =
  `undefined null 0 -0 -1 1.5 NaN 1n true false '' 'a' 'click' 'GET' 'HEAD' 'div' 'img' '#a'
  '.1' '%s' 'é' '*' 'json' '/data.json' ({}) [] [1] ({once:1}) ({bubbles:'yes'}) ({body:'a'})
  ({method:'HEAD'}) ({signal:null}) ({detail:undefined}) ({toString:()=>'a'}) (()=>log('called'))
  Symbol() inner outer document document.body window bus kept controller.signal`.split(/\s+/);

const CALLED = `setTimeout clearTimeout requestAnimationFrame cancelAnimationFrame queueMicrotask
  reportError postMessage structuredClone atob btoa addEventListener console.log console.count
  bus.addEventListener bus.removeEventListener bus.dispatchEvent inner.dispatchEvent inner.append
  inner.appendChild outer.removeChild outer.contains outer.querySelector inner.click inner.remove
  document.createElement document.getElementById document.querySelector document.appendChild
  document.body.remove controller.abort AbortSignal.abort AbortSignal.timeout request.open
  request.send request.setRequestHeader channels[0].port2.postMessage kept.preventDefault
  kept.initEvent String JSON.stringify Object.keys new~Event new~CustomEvent new~MouseEvent
  new~MessageEvent new~ErrorEvent new~DOMException new~AbortSignal new~MessagePort new~EventTarget
  new~TextEncoder().encode new~TextDecoder().decode ({setTimeout}).setTimeout`.split(/\s+/);

const WRITTEN = `inner.id inner.className inner.textContent inner.onclick inner.onfocus inner.hidden
  inner.tagName inner.parentNode outer.title document.title document.readyState document.onclick
  document.body.onresize window.status window.event window.onload window.onpopstate window.closed
  location.hash request.responseType request.status request.onload request.withCredentials
  kept.type kept.cancelBubble kept.returnValue controller.signal.aborted controller.signal
  channels[0].port1.onmessage`.split(/\s+/);

const HEARD =
  `focus wheel resize popstate pagereveal visibilitychange selectionchange touchstart load
  scroll ping`.split(/\s+/);

const DECLARED = `name status event top self parent length origin history navigator screen closed
  open stop Image Node onload onresize innerWidth mine`.split(/\s+/);

/** @param {<T>(choices: T[]) => T} pick */
function oddUse(pick) {
  const owner = pick(Object.keys(OWNERS));
  const [object, name] = [OWNERS[owner], pick(MEMBERS[owner])];
  const values = (/** @type {number} */ count) => Array.from({ length: count }, () => pick(VALUES));
  const call = () => `log(${pick(CALLED).replace('~', ' ')}(${values(pick([0, 1, 1, 2, 2, 3]))}))`;
  const [written, heard, declared] = [pick(WRITTEN), pick(HEARD), pick(DECLARED)];
  const target = pick(['window', 'document', 'inner', 'bus']);
  return pick([
    `log(${object}.${name})`,
    `log(typeof ${object}.${name}, '${name}' in Object(${object}))`,
    `log(${pick([`'' + ${object}`, `${object}.constructor.name`, `Object.keys({ ...${object} }).length`])})`,
    call(),
    call(),
    call(),
    `fetch(${values(pick([1, 2]))}).then((response) => log(response.ok), (error) => log(error.name))`,
    `var ${declared}${pick(['', ' = 1'])}; log(${declared})`,
    `${written} = ${pick(VALUES)}; log(${written})`,
    `${target}.addEventListener('${heard}', (event) => log(event.type, event.preventDefault()), ${pick([true, false])}); log(${target}.dispatchEvent(new Event('${heard}', { cancelable: true })))`,
  ]);
}

module.exports = { oddUse };
