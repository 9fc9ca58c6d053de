// Logs the ports that a run listens on and the files that it changes. If two runs log the same one,
// they cannot go side by side. This only saves time: every finding is also confirmed by a run that
// has the machine to itself.
'use strict';
const dgram = require('node:dgram');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { relative, report } = require('./plan.cjs');
const { currentSite } = require('./sites.cjs');

/** Each function that changes a file, and which of its arguments names that. */
const CHANGERS = { writeFile: 0, rm: 0, rmdir: 0, unlink: 0, rename: 1, copyFile: 1, symlink: 1 };

/** @type {Set<string>} */
const logged = new Set();

/** @param {string} thing */
function hold(thing) {
  if (!logged.has(thing)) report({ event: 'held', thing });
  logged.add(thing);
}

/** @param {unknown} name */
function holdFile(name) {
  if (name instanceof URL && name.protocol === 'file:') name = fileURLToPath(name);
  if (typeof name !== 'string' || name.startsWith('/dev/')) return;
  // Tools keep their own caches safe.
  const site = currentSite();
  if (site === 'runner' || !site?.inProject) return;
  const file = path.resolve(name);
  hold(`the file ${relative(file).startsWith('..') ? file : relative(file)}`);
}

/** @param {unknown} port */
function holdPort(port) {
  if (Number(port) > 0) hold(`port ${port}`);
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(...given: any[]) => unknown} listener
 */
function beforeCall(owner, name, listener) {
  owner[name] = new Proxy(owner[name], {
    apply(target, self, given) {
      listener(...given);
      return Reflect.apply(target, self, given);
    },
  });
}

/**
 * @param {string} name
 * @param {(...given: any[]) => unknown} listener
 */
function beforeEachForm(name, listener) {
  beforeCall(fs, name, listener);
  beforeCall(fs, `${name}Sync`, listener);
  beforeCall(fs.promises, name, listener);
}

function watchHeld() {
  beforeCall(net.Server.prototype, '_listen2', (address, port) =>
    port === -1 && address ? hold(`the socket ${address}`) : holdPort(port),
  );
  beforeCall(dgram.Socket.prototype, 'bind', (port) => holdPort(port?.port ?? port));
  // Runs can add to one log.
  const appends = (/** @type {any} */ options) => /^a/.test(options?.flag ?? options?.flags);
  for (const [name, index] of Object.entries(CHANGERS)) {
    beforeEachForm(name, (...given) => appends(given[2]) || holdFile(given[index]));
  }
  beforeEachForm('open', (file, flags) => /^w|^r\+/.test(flags) && holdFile(file));
  beforeCall(fs, 'createWriteStream', (file, options) => appends(options) || holdFile(file));
}

module.exports = { watchHeld };
