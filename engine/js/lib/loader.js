// Loads the library's own modules, each on first use.
'use strict';

/**
 * @param {typeof import('binding')} binding
 * @param {string} bootModule
 * @returns {unknown} What that module exports.
 */
module.exports = function boot(binding, bootModule) {
  /** @type {Record<string, {exports: unknown}>} */
  const loaded = Object.create(null);
  loaded.binding = { exports: binding };

  /** @param {string} name */
  function load(name) {
    if (name in loaded) return loaded[name].exports;
    const body = binding.library(name);
    if (body === undefined) throw new Error(`the library has no module ${name}`);
    const each = (loaded[name] = { exports: {} });
    try {
      body(load, each, each.exports);
    } catch (error) {
      // A script that has used up the stack may try again.
      delete loaded[name];
      throw error;
    }
    return each.exports;
  }

  return load(bootModule);
};
