// Makes the hosted loop report a script's reads of files, connects and closes.
'use strict';

const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const { promisify } = require('node:util');

/** @typedef {import('../../../clients/node').Loop} Loop */

const FILE_CALLS = /** @type {const} */ ({ access: 'pool', stat: 'pool', readFile: 'read_file' });

/**
 * @param {Loop} loop
 * @returns {void}
 */
function handOverFiles(loop) {
  for (const [name, kind] of Object.entries(FILE_CALLS)) {
    const real = promisify(Reflect.get(fs, name));
    Reflect.set(fs, name, (/** @type {any[]} */ ...values) => {
      const callback = values.pop();
      loop.whenDone(() => real(...values), callback, { kind, latencyMs: 0 });
    });
    Reflect.set(fs.promises, name, (/** @type {any[]} */ ...values) =>
      loop.whenDone(() => real(...values), { kind }),
    );
  }
}

/**
 * @param {Loop} loop
 * @returns {void}
 */
function handOverSockets(loop) {
  const connect = /** @type {(...values: unknown[]) => net.Socket} */ (net.connect);
  Reflect.set(net, 'connect', (/** @type {any[]} */ ...values) => {
    if (typeof values.at(-1) !== 'function') return connect(...values);
    const callback = values.pop();
    const socket = connect(...values);
    const connected = () => new Promise((resolve) => socket.once('connect', resolve));
    loop.whenDone(connected, () => callback.call(socket), { kind: 'socket', latencyMs: 0 });
    return socket;
  });

  const { destroy } = net.Socket.prototype;
  net.Socket.prototype.destroy = function (/** @type {Error | undefined} */ error) {
    const listeners = this.rawListeners('close');
    this.removeAllListeners('close');
    if (listeners.length > 0) {
      loop.closeHandle(() => listeners.forEach((listener) => listener.call(this, Boolean(error))));
    }
    return destroy.call(this, error);
  };
}

/**
 * @param {Loop} loop
 * @returns {void}
 */
function handOverIo(loop) {
  handOverFiles(loop);
  handOverSockets(loop);
  syncBuiltinESMExports();
}

module.exports = { handOverIo };
