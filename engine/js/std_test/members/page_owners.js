// Runs in a real page, after describe.js: prints the members of each object that lib/browser imitates.
'use strict';

/* global INERT_TAGS, LANGUAGE_OWNERS, describeOwners */

const EVENTS = `CustomEvent ErrorEvent Event HashChangeEvent InputEvent KeyboardEvent MessageEvent
  MouseEvent PageTransitionEvent PointerEvent ProgressEvent SubmitEvent`.split(/\s+/);

/** By the name of its class, an instance. */
const instances = {
  ...Object.fromEntries(EVENTS.map((name) => [name, new window[name]('')])),
  AbortController: new AbortController(),
  AbortSignal: AbortSignal.abort(),
  DOMException: AbortSignal.abort().reason,
  Document: document,
  Element: document.body,
  EventTarget: new EventTarget(),
  MessageChannel: new MessageChannel(),
  MessagePort: new MessageChannel().port1,
  Node: Node.prototype,
  PromiseRejectionEvent: new PromiseRejectionEvent('', { promise: Promise.resolve() }),
  Response: new Response(),
  TextDecoder: new TextDecoder(),
  TextEncoder: new TextEncoder(),
  XMLHttpRequest: new XMLHttpRequest(),
};

const owners = { ...LANGUAGE_OWNERS };
for (const name of ['globalThis', 'console', 'location', 'performance'])
  owners[name] = () => window[name];
for (const [name, instance] of Object.entries(instances)) {
  owners[name] = () => window[name];
  owners[`${name}#`] = () => instance;
}

// We have one class of element, which so stands for those of all tags.
const described = Object.assign(
  describeOwners(owners),
  ...[...INERT_TAGS, 'html'].map((tag) =>
    describeOwners({ 'Element#': () => document.createElement(tag) }),
  ),
);
// This one is the harness's.
delete described['globalThis tickwise'];
console.log(JSON.stringify(described));
