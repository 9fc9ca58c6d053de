// As much of a document as listeners need: a tree of elements with ids, and a user.
'use strict';

const binding = require('binding');
const {
  Event,
  EventTarget,
  MouseEvent,
  ON_LISTEN,
  PARENT,
  defineHandlers,
  dispatch,
  hasListeners,
} = require('browser/events');
const { watchLoading } = require('browser/loading');
const { continueWith, labelled, runAtOnce } = require('browser/steps');
const { defineComputed, defineUnmodelled, doubtMissingProperties } = require('properties');

const USER_EVENTS =
  'change click dblclick input keydown keyup mousedown mouseup pointerdown pointerup submit';
/** What a real click causes besides. */
const AROUND_A_CLICK =
  'focus focusin mousedown mouseenter mousemove mouseover mouseup pointerdown pointerenter pointermove pointerover pointerup'.split(
    ' ',
  );
/** Elements that load something, or act on a click. */
const ACTIVE_TAGS =
  /^(A|AUDIO|DETAILS|DIALOG|EMBED|FORM|IFRAME|IMG|INPUT|LABEL|LINK|OBJECT|SCRIPT|SELECT|STYLE|VIDEO)$/;

class Node extends EventTarget {
  /** @type {Node | null} */
  parentNode = null;
  /** @type {Element[]} */
  children = [];

  [PARENT]() {
    return this === document ? globalThis : this.parentNode;
  }

  /** @param {Element} child */
  appendChild(child) {
    if (!(child instanceof Element) || child.contains(this))
      binding.unsupported('appending anything but another element');
    child.remove();
    child.parentNode = this;
    this.children.push(child);
    return child;
  }

  /** @param {Element[]} children */
  append(...children) {
    for (const child of children) this.appendChild(child);
  }

  /** @param {Element} child */
  removeChild(child) {
    this.children = this.children.filter((each) => each !== child);
    child.parentNode = null;
    return child;
  }

  /**
   * @param {Node | null} other
   * @returns {boolean}
   */
  contains(other) {
    return (
      other === this || (Boolean(other) && this.contains(/** @type {Node} */ (other).parentNode))
    );
  }

  /** @param {string} selector */
  querySelector(selector) {
    return find(this, `${selector}`) ?? (this === document ? assume(`${selector}`) : null);
  }
}
defineHandlers(Node.prototype, USER_EVENTS);
doubtMissingProperties(Node.prototype, 'a node');
defineUnmodelled(
  Node.prototype,
  'node.',
  'cloneNode getElementsByClassName getElementsByTagName insertBefore prepend querySelectorAll replaceChild',
);

class Element extends Node {
  id = '';
  className = '';
  textContent = '';
  style = {};
  dataset = {};
  #isClicking = false;

  /** @param {string} tag */
  constructor(tag) {
    super();
    this.tagName = this.nodeName = `${tag}`.toUpperCase();
    if (ACTIVE_TAGS.test(this.tagName))
      binding.warn(`the script uses <${tag}>, whose own events are not modelled`);
  }

  /** @returns {Element | null} */
  get parentElement() {
    return this.parentNode instanceof Element ? this.parentNode : null;
  }

  remove() {
    this.parentNode?.removeChild(this);
  }

  click() {
    if (this.#isClicking) return;
    this.#isClicking = true;
    runAtOnce(
      dispatch(this, new MouseEvent('click', { bubbles: true, cancelable: true }), {
        byScript: true,
      }),
    );
    this.#isClicking = false;
  }
}
defineUnmodelled(
  Element.prototype,
  'element.',
  'animate blur closest focus getAttribute getBoundingClientRect matches setAttribute',
);
for (const name of ['classList', 'disabled', 'innerHTML']) {
  const refuse = () => binding.unsupported(`element.${name}`);
  Object.defineProperty(Element.prototype, name, { get: refuse, set: refuse });
}

/**
 * @param {Node} root
 * @param {string} selector
 * @returns {Element | undefined}
 */
function find(root, selector) {
  const [, sigil, name] =
    /^([#.]?)([\w-]+)$/.exec(selector) ?? binding.unsupported(`the selector ${selector}`);
  for (const child of root.children) {
    const names =
      sigil === '#'
        ? [child.id]
        : sigil === '.'
          ? child.className.split(/\s+/)
          : [child.tagName.toLowerCase()];
    const found = names.includes(name) ? child : find(child, selector);
    if (found) return found;
  }
  return undefined;
}

/**
 * We never see the page's HTML, so an element that the script looks for is taken to be in the body.
 * @param {string} selector
 */
function assume(selector) {
  binding.noteAssumption(`the page has an element ${selector}, directly in its body`);
  const [sigil, name] = [selector[0], selector.slice(1)];
  const element = new Element(sigil === '#' || sigil === '.' ? 'div' : selector);
  return body.appendChild(
    Object.assign(element, { id: sigil === '#' ? name : '', className: sigil === '.' ? name : '' }),
  );
}

/** @type {any} */
const document = new Node();
const documentElement = document.appendChild(new Element('html'));
const body = documentElement.appendChild(new Element('body'));
Object.assign(document, {
  body,
  documentElement,
  hidden: false,
  visibilityState: 'visible',
  createElement: (/** @type {string} */ tag) => new Element(tag),
  getElementById: (/** @type {string} */ id) => document.querySelector(`#${id}`),
});
defineUnmodelled(document, 'document.', 'createEvent createTextNode write');

defineComputed(document, 'readyState', () => watchLoading(document));
defineHandlers(document, 'readystatechange');
for (const name of ['onhashchange', 'onload', 'onpageshow']) {
  Object.defineProperty(body, name, {
    get: () => Reflect.get(globalThis, name),
    set(handler) {
      Reflect.set(globalThis, name, handler);
    },
  });
}

/** @param {string} type */
function noteListener(type) {
  if (/^(DOMContentLoaded|load|pageshow|readystatechange)$/.test(type)) watchLoading(document);
}
document[ON_LISTEN] = noteListener;
Object.defineProperty(globalThis, ON_LISTEN, { value: noteListener });

/**
 * @param {string} selector
 * @param {string} type
 */
function userEventTask(selector, type) {
  return labelled(`${type} on ${selector}`, () => {
    const target = find(document, selector);
    if (!target) return binding.warn(`the user's ${type} finds no element ${selector}`);
    for (let node = /** @type {any} */ (target); node; node = node[PARENT]?.()) {
      const other = type === 'click' && AROUND_A_CLICK.find((each) => hasListeners(node, each));
      if (other) binding.warn(`a real click also causes ${other}, which is not modelled`);
    }
    const Kind = /click|^mouse|^pointer/.test(type) ? MouseEvent : Event;
    continueWith(dispatch(target, new Kind(type, { bubbles: true, cancelable: true })));
  });
}

module.exports = { USER_EVENTS, document, userEventTask };
