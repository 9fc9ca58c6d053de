// Builds elements. Strings only ever become text nodes, so users' text cannot become markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * Puts the focus on what took the place of the element that had it: one with the same `data-key`
 * as it or as one of its ancestors, or else `container`.
 * @param {HTMLElement} container
 * @param {string[]} keys From the inside out.
 */
function refocus(container, keys) {
  /** @type {HTMLElement[]} */
  const named = Array.from(container.querySelectorAll('[data-key]:not(:disabled)'));
  const heirs = keys.flatMap((key) => named.filter(({ dataset }) => dataset.key === key));
  const heir = heirs[0] ?? container;
  if (!heir.matches('button')) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}

/**
 * Replaces an element's children. If one of them has the focus, it stays in the element.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children Those that are false or undefined are left out.
 * @returns {T}
 */
export function fill(element, children) {
  const focused = document.activeElement;
  const hasFocus = focused !== element && element.contains(focused);
  const keys = [];
  for (let at = hasFocus ? focused : null; at instanceof HTMLElement; at = at.parentElement) {
    if (at.dataset.key) keys.push(at.dataset.key);
  }
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  if (hasFocus && element instanceof HTMLElement) refocus(element, keys);
  return element;
}

/**
 * Names an element, so that `fill` can hand the focus to its like.
 * @template {HTMLElement} T
 * @param {string} key
 * @param {T} element
 */
export function keyed(key, element) {
  element.dataset.key = key;
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function html(tag, className, ...children) {
  return fill(Object.assign(document.createElement(tag), { className }), children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(className, onClick, ...children) {
  const element = html('button', className, ...children);
  element.addEventListener('click', onClick);
  return element;
}

/**
 * @param {string} className
 * @param {Child[]} heading
 * @param {Child[]} children
 */
export function panel(className, heading, ...children) {
  return html('section', `panel ${className}`, html('h3', '', ...heading), ...children);
}

/** @param {Record<string, boolean>} flags The names of those that are set make a class list. */
export function classes(flags) {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(' ');
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
