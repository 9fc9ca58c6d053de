// Stand-ins for the modules, classes and functions that are not modelled. A script may load one,
// test for it and its members, pass it on and derive a class from it. Any real use ends the run.
'use strict';

const { describeMember, ownerOf, recordedNames, unsupported, warn } = require('binding');
const host = require('host');

const { apply, defineProperty } = Reflect;
const ordinaryHasInstance = Function.prototype[Symbol.hasInstance];

const USES = ['apply', 'construct', 'get', 'getOwnPropertyDescriptor', 'has', 'ownKeys', 'set'];
/** Loading one of these already warns, or changes how callbacks run. */
const ACTS_WHEN_LOADED = /^(_|(domain|punycode|repl|sqlite|sys|wasi)$)/;

/** @type {WeakMap<object, string[]>} Each stand-in, with the names of its recorded members. */
const standIns = new WeakMap();
/** @type {Map<string, unknown>} */
const modules = new Map();

/** @param {any} value */
const isStandIn = (value) => standIns.has(value);
/** @param {object} exports */
const namesOf = (exports) => standIns.get(exports) ?? Object.getOwnPropertyNames(exports);

/**
 * @param {() => never} refuse
 * @param {object} target
 * @param {ProxyHandler<any>} [allowed]
 */
function refusing(refuse, target, allowed) {
  /** @type {object} */
  const proxy = new Proxy(target, {
    ...Object.fromEntries(USES.map((trap) => [trap, refuse])),
    // An heir gets a member of its own.
    set: (_, key, value, receiver) =>
      receiver === proxy
        ? refuse()
        : defineProperty(receiver, key, {
            value,
            enumerable: true,
            writable: true,
            configurable: true,
          }),
    ...allowed,
  });
  return proxy;
}

/**
 * What `extends`, `instanceof` and `bind` read of a function.
 * @param {() => never} refuse
 * @param {() => unknown} self
 * @returns {Record<PropertyKey, unknown>}
 */
const partsOfFunction = (refuse, self) => ({
  __proto__: null,
  prototype: refusing(refuse, {}, { getPrototypeOf: refuse }),
  bind: self,
  /** @param {unknown} value None was constructed, but our own objects may be of such a class. */
  [Symbol.hasInstance](value) {
    return ownerOf(value) === undefined ? apply(ordinaryHasInstance, this, [value]) : refuse();
  },
});

/**
 * @param {string} label How a message names it, and how the recording does.
 * @param {string} type What `typeof` gives.
 * @param {(name: string) => unknown} [loadModule] Given for a module, whose member may be another.
 * @returns {unknown}
 */
function standIn(label, type, loadModule) {
  const phrase = loadModule ? `the module '${label}'` : label;
  const refuse = () => unsupported(phrase);
  const { nodeMajor, unmodelledRecording } = host;
  const names = recordedNames(unmodelledRecording, label, nodeMajor);
  const members = type === 'function' ? partsOfFunction(refuse, () => proxy) : { __proto__: null };

  /** @param {string | symbol} key Gives its type, or nothing if the real one lacks it. */
  function typeOf(key) {
    if (names.length === 0 || typeof key === 'symbol') return refuse();
    const shape = describeMember(unmodelledRecording, label, nodeMajor, key);
    if (shape?.startsWith('?')) warn(`only some releases of this Node have ${label}.${key}`);
    const inherited = type === 'function' ? Function.prototype : Object.prototype;
    return shape?.replace('?', '') ?? (key in inherited ? refuse() : undefined);
  }

  /** @param {string | symbol} key */
  function memberOf(key) {
    if (key in members) return Reflect.get(members, key);
    const found = typeOf(key);
    if (found === undefined || found === 'undefined') return undefined;
    const name = `${label}.${String(key)}`;
    let member;
    if (found === 'self') member = proxy;
    else if (found.startsWith('=')) member = loadModule?.(found.slice(1));
    else if (found === 'function' || found === 'object') member = standIn(name, found);
    else unsupported(name);
    Reflect.set(members, key, member);
    return member;
  }

  /** Compilers copy a module for `import *`. The getters put off each member until it is read. */
  const describe = (/** @type {string | symbol} */ key) =>
    typeOf(key) === undefined
      ? undefined
      : { get: () => memberOf(key), enumerable: true, configurable: true };

  // A bound function can be extended, and has no fixed `prototype` that a proxy must report.
  const proxy = refusing(refuse, type === 'function' ? function () {}.bind(null) : {}, {
    get: (_, key) => memberOf(key),
    has: (_, key) => typeOf(key) !== undefined,
    getOwnPropertyDescriptor: (_, key) => describe(key),
    ownKeys() {
      if (names.length === 0) refuse();
      require('members/doubt').unverified(`lists the fields of ${phrase}`);
      return names;
    },
  });
  standIns.set(proxy, names);
  return proxy;
}

/**
 * @param {string} name Of one of Node's modules, without `node:`.
 * @param {(name: string) => unknown} loadModule
 */
function standInModule(name, loadModule) {
  if (ACTS_WHEN_LOADED.test(name)) unsupported(`the module '${name}'`);
  const type = describeMember(host.unmodelledRecording, 'modules', host.nodeMajor, name);
  if (!modules.has(name))
    modules.set(name, standIn(name, String(type).replace('?', ''), loadModule));
  return modules.get(name);
}

module.exports = { isStandIn, namesOf, standIn, standInModule };
