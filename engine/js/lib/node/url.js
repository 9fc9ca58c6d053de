// The `url` module, for file URLs alone: an ES module finds its neighbours with them.
'use strict';

const binding = require('binding');
const { checkNew, guard, guardClass, markInstance } = require('members/guard');
const { defineComputed, defineUnmodelled } = require('properties');

const SCHEME = 'file://';

/** @param {string} path Absolute. */
const toHref = (path) => SCHEME + encodeURI(path).replace(/[?#]/g, encodeURIComponent);

/** The library's own calls need no check. */
const TRUSTED = Symbol('trusted');

class URL {
  #href;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   * @param {symbol} [trust]
   */
  constructor(input, base = undefined, trust = undefined) {
    if (trust !== TRUSTED) checkNew('URL', arguments);
    markInstance(this);
    const text = `${input}`;
    const isRelative = !/^[a-z][a-z\d+.-]*:/i.test(text);
    const anchor = isRelative ? `${base}` : text;
    if (!anchor.startsWith(`${SCHEME}/`) || /[?#]/.test(text))
      binding.unsupported('a URL other than a plain file URL');
    const path = decodeURIComponent(anchor.slice(SCHEME.length));
    const resolved = binding.resolvePath(
      path.replace(/[^/]*$/, ''),
      isRelative ? decodeURIComponent(text) : path,
    );
    this.#href = toHref(/(^|\/)\.{0,2}$/.test(text) ? resolved.replace(/\/?$/, '/') : resolved);
  }

  get href() {
    return this.#href;
  }

  get protocol() {
    return 'file:';
  }

  get pathname() {
    return this.#href.slice(SCHEME.length);
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}
for (const name of ['origin', 'host', 'hostname', 'port', 'search', 'searchParams', 'hash']) {
  defineComputed(URL.prototype, name, () => binding.unsupported(`url.${name}`));
}
defineUnmodelled(URL, 'URL.', 'canParse createObjectURL parse');

/** @param {unknown} url */
const fileURLToPath = (url) => decodeURIComponent(new URL(url, undefined, TRUSTED).pathname);

/** @param {string} path */
const pathToFileURL = (path) =>
  new URL(toHref(binding.resolvePath(binding.cwd, path)), undefined, TRUSTED);

const exported = { URL, fileURLToPath, pathToFileURL };
defineUnmodelled(exported, 'url.', 'URLSearchParams format parse resolve');
guardClass(URL);

module.exports = {
  URL,
  fileURLToPath,
  module: guard(exported, 'url'),
  toHref,
  /** @param {unknown} pathOrUrl */
  toPath: (pathOrUrl) =>
    `${pathOrUrl}`.startsWith(SCHEME) ? fileURLToPath(pathOrUrl) : `${pathOrUrl}`,
};
