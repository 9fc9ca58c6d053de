// Promises as the V8 of older Nodes has them, as far as QuickJS can be made to follow.
'use strict';

const binding = require('binding');
const behaviours = require('node/behaviours');
const { define } = require('properties');
const { warnings } = require('source_features');

if (behaviours.awaitWrapsPromises) {
  // `await` takes a promise as it is only if its constructor is the engine's own Promise.
  const Twin = new Proxy(Promise, {});
  define(Promise.prototype, 'constructor', Twin);
  define(globalThis, 'Promise', Twin);
  warnings.asyncIteration = `async generators and \`for await\` take other numbers of microtasks on ${binding.profile}`;
}

if (behaviours.adoptsSettledPromiseAtOnce) {
  warnings.async = `\`await\` and async functions can take other numbers of microtasks on ${binding.profile}`;
  const { then } = Promise.prototype;
  let resolverClass = 0;
  new Promise((resolve) => (resolverClass = binding.classId(resolve)));
  /**
   * @this {Promise<unknown>}
   * @param {any} onFulfilled
   * @param {any} onRejected
   */
  const watchedThen = function (onFulfilled, onRejected) {
    if (binding.classId(onFulfilled) === resolverClass && binding.promiseState(this)[0] > 0) {
      binding.warn(
        `resolving a promise with a settled one takes two microtasks fewer on ${binding.profile}`,
      );
    }
    return then.call(this, onFulfilled, onRejected);
  };
  define(Promise.prototype, 'then', Object.defineProperty(watchedThen, 'name', { value: 'then' }));
}
