// The in-memory file system: the script's own files, and whatever it writes.
'use strict';

const binding = require('binding');
const { FIRST_DESCRIPTOR } = require('descriptors');
const { folderOf } = require('node/folder_of');

/** @typedef {{bytes?: Uint8Array}} Entry A folder has no bytes. */
/** @typedef {{entry: Entry, path: string, position: number, flags: string}} OpenFile */

/** @type {Record<string, [number, string]>} */
const ERRORS = {
  ENOENT: [-2, 'no such file or directory'],
  EBADF: [-9, 'bad file descriptor'],
  EEXIST: [-17, 'file already exists'],
  ENOTDIR: [-20, 'not a directory'],
  EISDIR: [-21, 'illegal operation on a directory'],
  ENOTEMPTY: [-39, 'directory not empty'],
};

/** @type {Map<string, Entry>} By absolute path. */
const entries = new Map([
  ['/', {}],
  ['/tmp', {}],
]);
/** Paths whose whole content the script has decided, by making or removing them. */
const decided = new Set();
/** @type {Map<number, OpenFile>} */
const openFiles = new Map();

let isMounted = false;

/** Adds the files that were sent. Call it before the script gets `fs`. */
function mount() {
  if (isMounted) return;
  isMounted = true;
  for (const path of [`${binding.cwd}/`, ...binding.filePaths()]) {
    for (let folder = folderOf(path); !entries.has(folder); folder = folderOf(folder))
      entries.set(folder, {});
    const bytes = binding.fileBytes(path);
    if (bytes !== undefined) entries.set(path, { bytes: new Uint8Array(bytes) });
  }
}

/** @param {string} path */
const absolute = (path) => binding.resolvePath(binding.cwd, path);

/**
 * @param {string} code
 * @param {string} syscall
 * @param {string} [path]
 */
function failure(code, syscall, path) {
  const [errno, text] = ERRORS[code];
  const error = new Error(`${code}: ${text}, ${syscall}${path === undefined ? '' : ` '${path}'`}`);
  return Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path });
}

/**
 * The real machine may have more files than were sent.
 * @param {string} path
 */
function doubtAbsence(path) {
  for (let each = absolute(path); each !== '/'; each = folderOf(each)) {
    if (decided.has(each)) return;
  }
  binding.noteGap(`the script depends on what is at ${path}, which was not sent with it`);
}

/**
 * @param {string} path
 * @param {string} syscall
 */
function find(path, syscall) {
  const entry = entries.get(absolute(path));
  if (entry !== undefined) return entry;
  doubtAbsence(path);
  throw failure(entries.get(folderOf(absolute(path)))?.bytes ? 'ENOTDIR' : 'ENOENT', syscall, path);
}

/**
 * @param {string} path
 * @param {Entry} entry
 * @param {string} syscall
 */
function create(path, entry, syscall) {
  const folder = entries.get(folderOf(absolute(path)));
  if (folder === undefined) doubtAbsence(path);
  if (folder === undefined || folder.bytes)
    throw failure(folder ? 'ENOTDIR' : 'ENOENT', syscall, path);
  entries.set(absolute(path), entry);
  decided.add(absolute(path));
  return entry;
}

/** @param {string} path */
function remove(path) {
  for (const each of [absolute(path), ...descendantsOf(path)]) entries.delete(each);
  decided.add(absolute(path));
}

/** @param {string} path */
function descendantsOf(path) {
  const prefix = absolute(path).replace(/\/?$/, '/');
  return [...entries.keys()].filter((each) => each.startsWith(prefix) && each !== prefix);
}

/** @param {string} path Of a folder. */
function namesIn(path) {
  const start = absolute(path).replace(/\/$/, '').length + 1;
  return descendantsOf(path)
    .map((each) => each.slice(start))
    .filter((name) => !name.includes('/'))
    .sort();
}

/**
 * @param {string} path
 * @param {string} flags
 */
function open(path, flags) {
  let entry = flags.includes('r') ? find(path, 'open') : entries.get(absolute(path));
  if (entry !== undefined && flags.includes('x')) throw failure('EEXIST', 'open', path);
  if (entry === undefined && /[ax]/.test(flags)) doubtAbsence(path);
  entry ??= create(path, { bytes: new Uint8Array() }, 'open');
  if (!entry.bytes && /[wa+]/.test(flags)) throw failure('EISDIR', 'open', path);
  if (flags.includes('w')) entry.bytes = new Uint8Array();
  let fd = FIRST_DESCRIPTOR;
  while (openFiles.has(fd)) fd++;
  openFiles.set(fd, { entry, path: absolute(path), position: 0, flags });
  return fd;
}

/**
 * @param {number} fd
 * @param {string} syscall
 */
function fileOf(fd, syscall) {
  const file = openFiles.get(fd);
  if (file === undefined && fd <= 2) binding.unsupported(`fs.${syscall} on descriptor ${fd}`);
  if (file === undefined) throw failure('EBADF', syscall);
  return file;
}

/** @param {number} fd */
function close(fd) {
  fileOf(fd, 'close');
  openFiles.delete(fd);
}

/**
 * @param {number} fd
 * @param {number} length
 * @param {number} position Negative for the file's own.
 * @returns {Uint8Array} A view.
 */
function read(fd, length, position) {
  const file = fileOf(fd, 'read');
  if (!/[r+]/.test(file.flags)) throw failure('EBADF', 'read');
  if (!file.entry.bytes) throw failure('EISDIR', 'read');
  const start = position < 0 ? file.position : position;
  const bytes = file.entry.bytes.subarray(start, start + length);
  if (position < 0) file.position += bytes.length;
  return bytes;
}

/**
 * @param {number} fd
 * @param {Uint8Array} bytes
 * @param {number} position Negative for the file's own.
 */
function write(fd, bytes, position) {
  const file = fileOf(fd, 'write');
  if (!/[wa+]/.test(file.flags)) throw failure('EBADF', 'write');
  const old = /** @type {Uint8Array} */ (file.entry.bytes);
  const start = file.flags.includes('a') ? old.length : position < 0 ? file.position : position;
  const size = Math.max(old.length, start + bytes.length);
  // Room to spare, so that appending line by line is not quadratic.
  const grown = new Uint8Array(
    size <= old.buffer.byteLength ? old.buffer : new ArrayBuffer(2 * size),
    0,
    size,
  );
  if (grown.buffer !== old.buffer) grown.set(old);
  grown.set(bytes, start);
  file.entry.bytes = grown;
  if (position < 0) file.position = start + bytes.length;
}

/** @param {string | number} target A path or a descriptor. */
const pathOf = (target) =>
  typeof target === 'number' ? (openFiles.get(target)?.path ?? `${target}`) : absolute(target);

/** @param {string} path */
const peek = (path) => entries.get(absolute(path));

module.exports = {
  absolute,
  close,
  create,
  descendantsOf,
  doubtAbsence,
  failure,
  fileOf,
  find,
  mount,
  namesIn,
  open,
  pathOf,
  peek,
  read,
  remove,
  write,
};
