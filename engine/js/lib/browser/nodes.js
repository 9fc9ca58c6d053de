// As much of a tree as listeners need. It holds elements, with their ids and classes, and no text.
'use strict';

const binding = require('binding');
const { newEvent } = require('browser/event_classes');
const { EventTarget, ON_LISTEN, PARENT, dispatch } = require('browser/events');
const { defineHandlers } = require('browser/handlers');
const { OURS, defineRefused, doubtName, publish } = require('browser/interfaces');
const { countId } = require('browser/named_globals');
const { runAtOnce } = require('browser/steps');
const { USER_EVENTS } = require('browser/verified');
const { unverified } = require('members/doubt');

/**
 * @typedef {object} NodeState
 * @property {string} tag In lower case, or "#document".
 * @property {Node | null} parent
 * @property {Element[]} children
 * @property {string} id
 * @property {string} className
 * @property {boolean} [isOfPage] The page came with it, so the real one holds more than ours.
 */

/** @type {WeakMap<object, NodeState>} */
const states = new WeakMap();
const stateOf = (/** @type {object} */ node) => /** @type {NodeState} */ (states.get(node));

/**
 * @param {Node} node
 * @returns {Node[]} It, and then those above it.
 */
function lineOf(node) {
  const line = [];
  for (let each = /** @type {Node | null} */ (node); each; each = stateOf(each).parent)
    line.push(each);
  return line;
}

const isConnected = (/** @type {Node} */ node) =>
  lineOf(node).some((each) => stateOf(each).tag === '#document');

/**
 * @param {Node} element
 * @param {1 | -1} change
 */
function countIds(element, change) {
  countId(stateOf(element).id, change, () => element);
  for (const child of stateOf(element).children) countIds(child, change);
}

/**
 * @param {Element} child
 * @param {Node | null} parent
 */
function move(child, parent) {
  const state = stateOf(child);
  if (state.isOfPage) unverified(`moves the page's <${state.tag}>`);
  if (isConnected(child)) countIds(child, -1);
  const siblings = state.parent && stateOf(state.parent).children;
  siblings?.splice(siblings.indexOf(child), 1);
  state.parent = parent;
  if (parent) stateOf(parent).children.push(child);
  if (isConnected(child)) countIds(child, 1);
  return child;
}

/**
 * @param {Node} parent
 * @param {Element} child
 */
function append(parent, child) {
  if (!(child instanceof Element) || lineOf(parent).includes(child))
    binding.unsupported('appending anything but another element');
  if (!(parent instanceof Element)) unverified('appends to the document itself');
  return move(child, parent);
}

/**
 * @param {Node} root
 * @param {(state: NodeState) => boolean} matches
 * @returns {Element | undefined}
 */
function findFirst(root, matches) {
  for (const child of stateOf(root).children) {
    const found = matches(stateOf(child)) ? child : findFirst(child, matches);
    if (found) return found;
  }
  return undefined;
}

/**
 * @param {Node} root
 * @param {string} selector
 */
function find(root, selector) {
  const [, sigil, name] =
    /^([#.]?)([\w-]+)$/.exec(selector) ?? binding.unsupported(`the selector ${selector}`);
  return findFirst(root, ({ id, className, tag }) => {
    if (sigil === '') return tag === name.toLowerCase();
    return sigil === '#' ? id === name : className.split(/[ \t\n\f\r]/).includes(name);
  });
}

class Node extends EventTarget {
  /** @param {string} tag */
  constructor(tag) {
    super(OURS);
    states.set(this, { tag, parent: null, children: [], id: '', className: '' });
  }

  /** @returns {object | null} */
  [PARENT]() {
    return stateOf(this).parent;
  }

  /**
   * @param {string} type
   * @param {boolean} captures
   */
  [ON_LISTEN](type, captures) {
    if (type === 'load' && captures) unverified("may capture the load event of the page's script");
  }

  /** @returns {string} */
  get nodeName() {
    return this instanceof Element ? stateOf(this).tag.toUpperCase() : stateOf(this).tag;
  }

  get parentNode() {
    return stateOf(this).parent;
  }

  /** @returns {Element | null} */
  get parentElement() {
    const { parent } = stateOf(this);
    return parent instanceof Element ? parent : null;
  }

  /** @param {Element} child */
  appendChild(child) {
    return append(this, child);
  }

  /** @param {Element} child */
  removeChild(child) {
    if (stateOf(child)?.parent === this) return move(child, null);
    unverified('removes an element from one that is not its parent');
    return child;
  }

  /** @param {Node | null} other */
  contains(other) {
    return other instanceof Node && lineOf(other).includes(this);
  }
}
defineRefused(Node.prototype, 'node.', 'cloneNode insertBefore replaceChild');
publish(Node);

class Element extends Node {
  #isClicking = false;
  #text = '';
  #style = {};
  #dataset = {};

  get tagName() {
    return stateOf(this).tag.toUpperCase();
  }

  get id() {
    return stateOf(this).id;
  }
  set id(id) {
    const state = stateOf(this);
    if (isConnected(this)) {
      countId(state.id, -1, () => this);
      countId(`${id}`, 1, () => this);
    }
    state.id = `${id}`;
  }

  get className() {
    return stateOf(this).className;
  }
  set className(names) {
    stateOf(this).className = `${names}`;
  }

  get textContent() {
    unverified('reads the textContent of an element');
    return this.#text;
  }
  set textContent(text) {
    for (const child of [...stateOf(this).children]) move(child, null);
    this.#text = `${text ?? ''}`;
  }

  get children() {
    return [...stateOf(this).children];
  }
  get style() {
    return this.#style;
  }
  get dataset() {
    return this.#dataset;
  }

  /** @param {Element[]} children */
  append(...children) {
    for (const child of children) append(this, child);
  }

  remove() {
    move(this, null);
  }

  /** @param {string} selector */
  querySelector(selector) {
    const found = find(this, `${selector}`) ?? null;
    if (!found && stateOf(this).isOfPage) unverified(`looks for ${selector} in the page's HTML`);
    return found;
  }

  click() {
    if (this.#isClicking) return;
    this.#isClicking = true;
    const options = { bubbles: true, cancelable: true, composed: true };
    runAtOnce(dispatch(this, newEvent('PointerEvent', 'click', options), { byScript: true }));
    this.#isClicking = false;
  }
}
defineHandlers(Element.prototype, USER_EVENTS);
// The body's handlers for these are the window's.
for (const name of ['onhashchange', 'onload', 'onpageshow']) {
  /** @param {Element} element */
  const holderFor = (element) => {
    if (stateOf(element).tag === 'body') return globalThis;
    unverified(`uses ${name} of <${stateOf(element).tag}>`);
    return stateOf(element);
  };
  Object.defineProperty(Element.prototype, name, {
    configurable: true,
    get() {
      return Reflect.get(holderFor(this), name);
    },
    set(handler) {
      Reflect.set(holderFor(this), name, handler);
    },
  });
}
const SEARCHES = 'getElementsByClassName getElementsByTagName prepend querySelectorAll';
defineRefused(
  Element.prototype,
  'element.',
  `${SEARCHES} animate blur closest focus getAttribute getBoundingClientRect matches setAttribute`,
);
for (const name of ['classList', 'disabled', 'innerHTML']) {
  const refuse = () => binding.unsupported(`element.${name}`);
  Object.defineProperty(Element.prototype, name, { get: refuse, set: refuse });
}
doubtName(publish(Element));

module.exports = { Element, Node, SEARCHES, append, find, findFirst, move, stateOf };
