// The verified members of async_hooks.
'use strict';

const members = {
  async_hooks: {
    AsyncLocalStorage: 'new (); new (storageOptions) since 24',
    AsyncResource: 'new (section); since 12',
  },
  AsyncLocalStorage: { bind: '(attempt)', snapshot: '()' },
  'AsyncLocalStorage#': {
    // Older Nodes build these two on hooks, which leak a store in ways of their own.
    enterWith: '(any); since 24',
    exit: '(attempt, ...any); since 24',
    getStore: '()',
    name: 'read; since 24',
    run: '(any, attempt, ...any)',
  },
  AsyncResource: { bind: '(attempt, section?); since 18' },
  'AsyncResource#': {
    bind: '(attempt); since 18',
    emitDestroy: '()',
    runInAsyncScope: '(attempt, ...any)',
  },
};

const options = { storageOptions: { defaultValue: 'any', name: 'string' } };

module.exports = { members, options };
