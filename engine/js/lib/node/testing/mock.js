// The function and method mocks of node:test.
'use strict';

const { unsupported } = require('binding');
const { imitate } = require('node/testing/common');

const { apply, construct } = Reflect;

/**
 * @param {Function} original
 * @param {Function} implementation
 * @param {() => void} [putBack] For a method.
 */
function createMock(original, implementation, putBack) {
  /** @type {object[]} */
  let calls = [];
  /** @type {Map<number, Function>} By the number of the call. */
  const once = new Map();
  const controls = {
    get calls() {
      return [...calls];
    },
    callCount: () => calls.length,
    resetCalls: () => void (calls = []),
    restore: putBack ?? (() => void (implementation = original)),
    mockImplementation: (/** @type {unknown} */ given) => void (implementation = checked(given)),
    mockImplementationOnce(/** @type {unknown} */ given, /** @type {unknown} */ onCall) {
      if (onCall !== undefined) unsupported('mockImplementationOnce with the number of a call');
      once.set(calls.length, checked(given));
    },
  };

  /** @type {(args: unknown[], call: {this: unknown, target?: Function}) => unknown} */
  function invoke(args, call) {
    const callee = once.get(calls.length) ?? implementation;
    once.delete(calls.length);
    let result, error;
    try {
      return (result = call.target
        ? construct(callee, args, call.target)
        : apply(callee, call.this, args));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const receiver = call.target ? result : call.this;
      const target = call.target && original;
      const fields = { __proto__: null, arguments: args, error, result, target, this: receiver };
      calls.push(imitate(fields, "a mock's call", 'stack'));
    }
  }

  const mock = imitate(controls, 'mock', 'constructor');
  return new Proxy(original, {
    apply: (_, receiver, args) => invoke(args, { this: receiver }),
    construct: (_, args, target) => Object(invoke(args, { this: undefined, target })),
    get: (target, name, receiver) => (name === 'mock' ? mock : Reflect.get(target, name, receiver)),
  });
}

/** @param {unknown} value */
const checked = (value) =>
  typeof value === 'function'
    ? value
    : unsupported('a mock with options, or of what is no function');

function createMockTracker() {
  /** @type {any[]} */
  const mocks = [];
  const restoreAll = () => mocks.forEach((each) => each.mock.restore());
  const tracker = {
    restoreAll,
    reset: () => void (restoreAll(), mocks.splice(0)),

    /** @param {unknown[]} args */
    fn(...args) {
      const [original = function () {}, implementation = original] = args.map(checked);
      mocks.push(createMock(original, implementation));
      return mocks.at(-1);
    },

    /** @type {(owner: any, name: PropertyKey, ...args: unknown[]) => Function} */
    method(owner, name, ...args) {
      /** @type {PropertyDescriptor | undefined} */
      let property;
      for (let holder = owner; holder && !property; holder = Object.getPrototypeOf(holder))
        property = Object.getOwnPropertyDescriptor(holder, name);
      const original = checked(property?.value);
      const [implementation = original] = args.map(checked);
      const putBack = () => void Object.defineProperty(owner, name, { ...property });
      mocks.push(createMock(original, implementation, putBack));
      Object.defineProperty(owner, name, { ...property, value: mocks.at(-1) });
      return mocks.at(-1);
    },
  };
  return imitate(tracker, 'mock', 'getter module property setter timers');
}

module.exports = { createMockTracker };
