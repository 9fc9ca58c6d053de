// The document of an empty page, and a user who acts on it.
'use strict';

const binding = require('binding');
const { newEvent } = require('browser/event_classes');
const { ON_LISTEN, PARENT, dispatch, hasListeners } = require('browser/events');
const { defineHandlers } = require('browser/handlers');
const { defineRefused, doubtName, publish } = require('browser/interfaces');
const { watchLoading } = require('browser/loading');
const { Element, Node, SEARCHES, append, find, findFirst, stateOf } = require('browser/nodes');
const { continueWith, labelled } = require('browser/steps');
const { USER_EVENTS } = require('browser/verified');

/** What a real click causes besides. */
const AROUND_A_CLICK = ['mousedown', 'mouseup', 'pointerdown', 'pointerup'];

/**
 * We never see the page's HTML, so an element that the script looks for is taken to be in the body.
 * @param {string} selector
 */
function assume(selector) {
  binding.noteAssumption(`the page has an element ${selector}, directly in its body`);
  const [sigil, name] = [selector[0], selector.slice(1)];
  const element = new Element(sigil === '#' || sigil === '.' ? 'div' : selector.toLowerCase());
  if (sigil === '#') stateOf(element).id = name;
  if (sigil === '.') stateOf(element).className = name;
  return append(body, element);
}

/** @param {string} type */
function noteListener(type) {
  if (/^(DOMContentLoaded|load|pageshow|readystatechange)$/.test(type)) watchLoading(document);
}

class Document extends Node {
  [PARENT]() {
    return globalThis;
  }

  /**
   * @param {string} type
   * @param {boolean} captures
   */
  [ON_LISTEN](type, captures) {
    super[ON_LISTEN](type, captures);
    noteListener(type);
  }

  get body() {
    return body;
  }
  get documentElement() {
    return html;
  }
  get hidden() {
    return false;
  }
  get visibilityState() {
    return 'visible';
  }
  get readyState() {
    return watchLoading(document);
  }

  /** @param {string} tag */
  createElement(tag) {
    return new Element(`${tag}`.toLowerCase());
  }

  /** @param {string} id */
  getElementById(id) {
    return findFirst(this, (state) => state.id === `${id}`) ?? assume(`#${id}`);
  }

  /** @param {string} selector */
  querySelector(selector) {
    return find(this, `${selector}`) ?? assume(`${selector}`);
  }
}
defineHandlers(Document.prototype, `${USER_EVENTS} readystatechange`);
defineRefused(Document.prototype, 'document.', `${SEARCHES} createEvent createTextNode write`);
doubtName(publish(Document));

const document = new Document('#document');
const [html, body] = [new Element('html'), new Element('body')];
stateOf(document).children.push(html);
Object.assign(stateOf(html), { isOfPage: true, parent: document, children: [body] });
Object.assign(stateOf(body), { isOfPage: true, parent: html });
Object.defineProperty(globalThis, ON_LISTEN, { value: noteListener });

/** @type {[RegExp, string][]} The classes of a user's events, by their types. */
const USER_EVENT_KINDS = [
  [/^(click$|pointer)/, 'PointerEvent'],
  [/^(dblclick$|mouse)/, 'MouseEvent'],
  [/^key/, 'KeyboardEvent'],
  [/^input$/, 'InputEvent'],
  [/^submit$/, 'SubmitEvent'],
];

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
    const [, kind = 'Event'] = USER_EVENT_KINDS.find(([types]) => types.test(type)) ?? [];
    const cancelable = type !== 'change' && type !== 'input';
    const composed = type !== 'change' && type !== 'submit';
    continueWith(dispatch(target, newEvent(kind, type, { bubbles: true, cancelable, composed })));
  });
}

module.exports = { document, userEventTask };
