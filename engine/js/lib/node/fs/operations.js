// Each fs call once, for its synchronous, callback and promise forms. A function here checks the
// arguments at once, and returns a plan for the rest.
'use strict';

const binding = require('binding');
const { EPOCH } = require('clocks');
const sequences = require('node/fs/sequences');
const volume = require('node/fs/volume');
const { defineMachineFacts } = require('properties');

/**
 * @typedef {object} Plan
 * @property {(string | number)[]} targets Paths and descriptors.
 * @property {boolean} [writes]
 * @property {boolean} [closes] Its descriptor.
 * @property {Uint8Array} [source] The script's own bytes, which a job reads.
 * @property {boolean} [fills] A job writes to a buffer of the script's.
 * @property {() => unknown} [run] The call, if it is one job of the pool.
 * @property {(form: 'sync' | 'callback' | 'promise') => sequences.Sequence} [sequence] If not.
 * @property {() => boolean} [outlastsFirstJob] If true, the sequence has more jobs than one.
 * @property {boolean} [isOneJobUnsplit] A witness that does not split calls has one job for it.
 * @property {boolean} [inexact] Node's jobs are not counted exactly.
 * @property {any} [signal]
 * @property {unknown} [buffer] Goes to the callback after the result.
 */

const SMALL_WRITE = 16 * 1024;

/** @returns {any} */
const bufferClass = () => require('std/buffer').Buffer;
const codes = () => require('std/errors').codes;

/**
 * @param {any} path
 * @returns {string}
 */
function toPath(path) {
  if (typeof path === 'string') {
    if (!path.includes('\0')) return path;
    binding.noteGap('Node versions differ in how they refuse a path with a null byte');
    throw codes().ERR_INVALID_ARG_VALUE('path', path);
  }
  if (path instanceof Uint8Array) return toPath(bufferClass().from(path).toString());
  if (path?.protocol === 'file:') return toPath(require('node/url').fileURLToPath(path));
  throw codes().ERR_INVALID_ARG_TYPE('path', ['string', 'Buffer', 'URL'], path);
}

/** @param {any} fd */
function toDescriptor(fd) {
  if (typeof fd !== 'number') throw codes().ERR_INVALID_ARG_TYPE('fd', 'number', fd);
  return fd;
}

/** @param {any} target */
const toTarget = (target) => (typeof target === 'number' ? target : toPath(target));

/** @param {any} options */
const toOptions = (options) =>
  typeof options === 'string' ? { encoding: options } : (options ?? {});

/** @param {unknown} flags */
function toFlags(flags) {
  if (typeof flags === 'number') binding.unsupported('numeric flags for opening a file');
  if (!/^(r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/.test(`${flags}`))
    throw codes().ERR_INVALID_ARG_VALUE('flags', flags);
  return `${flags}`;
}

/**
 * @param {any} data
 * @param {any} [encoding]
 * @returns {Uint8Array}
 */
function toBytes(data, encoding) {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data === 'string') return bufferClass().from(data, encoding ?? 'utf8');
  binding.noteGap('Node versions differ in which data they write to a file');
  throw codes().ERR_INVALID_ARG_TYPE('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

/** @param {unknown} position */
const toPosition = (position) =>
  typeof position === 'number' || typeof position === 'bigint' ? Number(position) : -1;

class Stats {
  #isFile;

  /** @param {import('node/fs/volume').Entry} entry */
  constructor({ bytes }) {
    this.#isFile = bytes !== undefined;
    const facts = {
      dev: 1,
      mode: bytes ? 0o100644 : 0o40755,
      nlink: 1,
      uid: 1000,
      gid: 1000,
      ino: 1,
      blksize: 4096,
      blocks: 8,
    };
    for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) {
      Object.assign(facts, { [time]: new Date(EPOCH), [`${time}Ms`]: EPOCH });
    }
    defineMachineFacts(this, 'stats', bytes ? facts : { ...facts, size: 4096 });
    if (bytes) this.size = bytes.length;
  }

  isFile() {
    return this.#isFile;
  }
  isDirectory() {
    return !this.#isFile;
  }
  isSymbolicLink() {
    return false;
  }
  isFIFO() {
    return false;
  }
  isSocket() {
    return false;
  }
  isBlockDevice() {
    return false;
  }
  isCharacterDevice() {
    return false;
  }

  [Symbol.for('tickwise.inspect')]() {
    return { ...this };
  }
}

/** @type {(file: unknown, options?: unknown) => Plan} */
function readFile(file, options) {
  const target = toTarget(file);
  const { encoding, flag = 'r', signal } = toOptions(options);
  const flags = toFlags(flag);
  return {
    targets: [target],
    signal,
    inexact: typeof target === 'number',
    outlastsFirstJob: () => sequences.opensInOwnJob(target, flags),
    *sequence(form) {
      const contents = bufferClass().concat(yield* sequences.readFile(target, flags, form));
      return encoding ? contents.toString(encoding) : contents;
    },
  };
}

/**
 * @param {string} defaultFlag
 * @returns {(file: unknown, data: unknown, options?: unknown) => Plan}
 */
const writeWhole = (defaultFlag) => (file, data, options) => {
  const target = toTarget(file);
  const { encoding, flag = defaultFlag, signal, flush } = toOptions(options);
  const [flags, bytes] = [toFlags(flag), toBytes(data, encoding)];
  return {
    targets: [target],
    writes: true,
    signal,
    inexact:
      flush || bytes.length > SMALL_WRITE || (bytes.length === 0 && typeof target === 'number'),
    source: typeof data === 'string' ? undefined : bytes,
    outlastsFirstJob: () => sequences.opensInOwnJob(target, flags),
    sequence: (form) => sequences.writeFile(target, flags, bytes, form),
  };
};

/** @type {(fd: unknown, buffer?: any, ...rest: any[]) => Plan} */
function read(fd, buffer, ...rest) {
  const descriptor = toDescriptor(fd);
  const fills = buffer?.buffer !== undefined;
  if (!ArrayBuffer.isView(buffer))
    [buffer, rest] = [buffer?.buffer ?? bufferClass().alloc(16384), [buffer]];
  const options =
    typeof rest[0] === 'object' && rest[0] !== null
      ? rest[0]
      : { offset: rest[0], length: rest[1], position: rest[2] };
  const offset = options.offset ?? 0;
  const length = options.length ?? buffer.byteLength - offset;
  if (offset + length > buffer.byteLength)
    throw codes().ERR_OUT_OF_RANGE('length', `<= ${buffer.byteLength - offset}`, length);
  const run = () => {
    const bytes = volume.read(descriptor, length, toPosition(options.position));
    toBytes(buffer).set(bytes, offset);
    return bytes.length;
  };
  // It moves the position, so two reads at once race.
  return {
    targets: [descriptor],
    writes: toPosition(options.position) < 0,
    inexact: length === 0,
    fills,
    buffer,
    run,
  };
}

/** @type {(fd: unknown, data: any, ...rest: any[]) => Plan} */
function write(fd, data, ...rest) {
  const descriptor = toDescriptor(fd);
  const isText = typeof data === 'string';
  const options =
    typeof rest[0] === 'object' && rest[0] !== null
      ? rest[0]
      : { offset: rest[0], length: rest[1], position: rest[2] };
  const offset = options.offset ?? 0;
  const bytes = isText
    ? toBytes(data, rest[1])
    : toBytes(data).subarray(offset, offset + (options.length ?? Infinity));
  const run = () => (
    sequences.writeTo(descriptor, bytes, toPosition(isText ? rest[0] : options.position)),
    bytes.length
  );
  const source = isText ? undefined : bytes;
  return {
    targets: [descriptor],
    writes: true,
    inexact: bytes.length === 0,
    buffer: data,
    source,
    run,
  };
}

/**
 * @param {boolean} writes
 * @param {(path: string, options: any) => unknown} act
 * @returns {(path: unknown, options?: any) => Plan}
 */
const onPath = (writes, act) => (given, options) => {
  const path = toPath(given);
  return {
    targets: [path],
    writes,
    inexact: Boolean(options?.recursive),
    run: () => act(path, options),
  };
};

/**
 * @param {boolean} writes
 * @param {(fd: number) => unknown} act
 * @returns {(fd: unknown) => Plan}
 */
const onDescriptor = (writes, act) => (fd) => ({
  targets: [toDescriptor(fd)],
  writes,
  run: () => act(toDescriptor(fd)),
});

/** @param {string} syscall */
const statPath = (syscall) =>
  onPath(false, (path, options) => {
    if (options?.bigint) binding.unsupported('fs.stat with bigint');
    if (options?.throwIfNoEntry === false && !volume.peek(path)) return volume.doubtAbsence(path);
    return new Stats(volume.find(path, syscall));
  });

/**
 * A call on a path whose jobs are only close to Node's.
 * @param {boolean} writes
 * @param {unknown} given
 * @param {(path: string, form: any) => sequences.Sequence} start
 * @returns {Plan}
 */
function inSeveralJobs(writes, given, start) {
  const path = toPath(given);
  const sequence = (/** @type {string} */ form) => start(path, form);
  return { targets: [path], writes, inexact: true, isOneJobUnsplit: true, sequence };
}

const makeFolder = onPath(true, (path) => {
  if (volume.peek(path)) throw volume.failure('EEXIST', 'mkdir', path);
  volume.doubtAbsence(path);
  volume.create(path, {}, 'mkdir');
});

let temporaryFolders = 0;

/** @param {string} prefix */
function makeTemporaryFolder(prefix) {
  binding.noteGap('the script makes a temporary folder, whose name is random');
  // Node leaves the script's random numbers alone, but a witness that does not split calls took one.
  binding.noteFileJobsMatter();
  if (!binding.splitsFileCalls()) binding.random();
  const path = prefix + `${++temporaryFolders}`.padStart(6, 'X');
  volume.create(path, {}, 'mkdtemp');
  return path;
}

/**
 * @param {string} syscall
 * @returns {(from: unknown, to: unknown) => Plan}
 */
const transfer = (syscall) => (from, to) => {
  const [source, destination] = [toPath(from), toPath(to)];
  const move = () => {
    const { bytes } = volume.find(source, syscall);
    if (!bytes) return binding.unsupported(`fs.${syscall} of a folder`);
    if (volume.peek(destination) && !volume.peek(destination)?.bytes)
      throw volume.failure('EISDIR', syscall, source);
    if (volume.absolute(source) === volume.absolute(destination)) return undefined;
    volume.create(destination, { bytes: bytes.slice() }, syscall);
    return syscall === 'rename' ? volume.remove(source) : undefined;
  };
  const run = () => {
    try {
      move();
    } catch (error) {
      const both = volume.failure(/** @type {any} */ (error).code, syscall, source);
      throw Object.assign(both, {
        message: `${both.message} -> '${destination}'`,
        dest: destination,
      });
    }
  };
  return { targets: [source, destination], writes: true, run };
};

/** @type {Record<string, (...args: any[]) => Plan>} */
const operations = {
  readFile,
  writeFile: writeWhole('w'),
  appendFile: writeWhole('a'),
  read,
  write,
  open: (path, flags) =>
    onPath(toFlags(flags ?? 'r') !== 'r', (each) => volume.open(each, flags ?? 'r'))(path),
  close: (fd) => ({ ...onDescriptor(false, volume.close)(fd), closes: true }),
  fsync: onDescriptor(false, (fd) => void volume.fileOf(fd, 'fsync')),
  fstat: onDescriptor(false, (fd) => new Stats(volume.fileOf(fd, 'fstat').entry)),
  stat: statPath('stat'),
  lstat: statPath('lstat'),
  access: onPath(false, (path, mode) => {
    if (mode & 1) binding.noteGap('the script asks whether a file is executable');
    volume.find(path, 'access');
  }),
  unlink: onPath(true, (path) => {
    if (!volume.find(path, 'unlink').bytes) throw volume.failure('EISDIR', 'unlink', path);
    volume.remove(path);
  }),
  mkdir: (path, options) =>
    options?.recursive ? inSeveralJobs(true, path, sequences.makeFolders) : makeFolder(path),
  rmdir: onPath(true, (path, options) => {
    if (volume.find(path, 'rmdir').bytes) throw volume.failure('ENOTDIR', 'rmdir', path);
    volume.doubtAbsence(path);
    if (!options?.recursive && volume.descendantsOf(path).length > 0)
      throw volume.failure('ENOTEMPTY', 'rmdir', path);
    volume.remove(path);
  }),
  readdir: onPath(false, (path, options) => {
    if (options?.withFileTypes || options?.recursive)
      binding.unsupported('the options of fs.readdir');
    if (volume.find(path, 'scandir').bytes) throw volume.failure('ENOTDIR', 'scandir', path);
    volume.doubtAbsence(path);
    return volume.namesIn(path);
  }),
  mkdtemp: onPath(true, makeTemporaryFolder),
  rename: transfer('rename'),
  copyFile: transfer('copyfile'),
  rm: (path, options) => inSeveralJobs(true, path, (each) => sequences.remove(each, options ?? {})),
  realpath: (path) => inSeveralJobs(false, path, sequences.realpath),
};

module.exports = { Stats, operations };
