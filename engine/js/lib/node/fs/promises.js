// The `fs/promises` module. Node's takes more microtasks between a job and its result, but no other
// microtask can be waiting then.
'use strict';

const { noteGap } = require('binding');
const { handOut } = require('descriptors');
const { guard, markInstance } = require('members/guard');
const behaviours = require('node/behaviours');
const { operations } = require('node/fs/operations');
const { submit } = require('node/fs/requests');
const { defineUnmodelled } = require('properties');

/**
 * @param {string} name
 * @param {unknown[]} args
 * @param {(result: any, plan: import('node/fs/operations').Plan) => unknown} [shape]
 * @returns {Promise<unknown>}
 */
function perform(name, args, shape = (result) => result) {
  return new Promise((resolve, reject) => {
    try {
      const plan = operations[name](
        ...args.map((each) => (each instanceof FileHandle ? descriptorOf(each) : each)),
      );
      submit(name, plan, true, (error, result) =>
        error ? reject(error) : resolve(shape(result, plan)),
      );
    } catch (error) {
      noteGap(`fs.promises.${name} refuses its arguments, after some microtasks in Node`);
      reject(error);
    }
  });
}

const RESULT_PROTOTYPE = behaviours.givesBareFsResults ? null : Object.prototype;

/** @type {(handle: FileHandle) => number} */
let descriptorOf;

class FileHandle {
  #busy = 0;
  #fd;
  static {
    descriptorOf = (handle) => handle.#fd;
  }

  /** @param {number} fd */
  constructor(fd) {
    this.#fd = fd;
    markInstance(this);
  }

  get fd() {
    if (this.#fd === -1) return -1;
    return handOut(this.#fd, true);
  }

  [Symbol.for('tickwise.inspect')]() {
    return `FileHandle { fd: ${this.#fd} }`;
  }

  /** @type {typeof perform} */
  #perform(name, args, shape) {
    if (this.#fd === -1) {
      noteGap('the script uses a closed FileHandle');
      return Promise.reject(
        Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name }),
      );
    }
    this.#busy++;
    return perform(name, [this.#fd, ...args], shape).finally(() => this.#busy--);
  }

  /** @param {unknown[]} args */
  read(...args) {
    return this.#perform('read', args, (bytesRead, { buffer }) => ({
      __proto__: RESULT_PROTOTYPE,
      bytesRead,
      buffer,
    }));
  }

  /** @param {unknown[]} args */
  write(...args) {
    return this.#perform('write', args, (bytesWritten, { buffer }) => ({
      __proto__: RESULT_PROTOTYPE,
      bytesWritten,
      buffer,
    }));
  }

  /** @param {unknown[]} args */
  readFile(...args) {
    return this.#perform('readFile', args);
  }

  /** @param {unknown[]} args */
  writeFile(...args) {
    return this.#perform('writeFile', args);
  }

  /** @param {unknown[]} args */
  appendFile(...args) {
    return this.#perform('appendFile', args);
  }

  stat() {
    return this.#perform('fstat', []);
  }

  sync() {
    return this.#perform('fsync', []);
  }

  close() {
    const fd = this.#fd;
    this.#fd = -1;
    if (this.#busy > 0 || fd === -1)
      noteGap('the script closes a FileHandle that is in use or closed');
    return fd === -1 ? Promise.resolve() : perform('close', [fd]);
  }
}
defineUnmodelled(
  FileHandle.prototype,
  'filehandle.',
  'chmod chown createReadStream createWriteStream datasync on once readLines readv truncate utimes writev',
);

const ON_DESCRIPTORS = ['close', 'fstat', 'fsync', 'read', 'write'];

/** @type {Record<string, unknown>} */
const promises = { constants: require('node/fs/constants') };
for (const name of Object.keys(operations).filter((each) => !ON_DESCRIPTORS.includes(each))) {
  promises[name] = (/** @type {unknown[]} */ ...args) =>
    perform(name, args, name === 'open' ? (fd) => new FileHandle(fd) : undefined);
}
defineUnmodelled(
  promises,
  'fs.promises.',
  'chmod chown cp glob link opendir readlink statfs symlink truncate utimes watch',
);

if (require('host').nodeMajor >= 22)
  Object.setPrototypeOf(FileHandle.prototype, require('std/events').prototype);
guard(FileHandle.prototype, 'FileHandle#');
module.exports = guard(promises, 'fs.promises');
