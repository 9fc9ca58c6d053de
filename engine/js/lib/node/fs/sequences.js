// The fs calls that Node carries out as several jobs of the thread pool. Other calls can come
// between those jobs, and so see a file that is truncated but not yet written.
'use strict';

const binding = require('binding');
const behaviours = require('node/behaviours');
const volume = require('node/fs/volume');
const { writeDescriptor } = require('node/stdio');

/**
 * Each `yield` ends a job. It may give how many jobs follow if no other call interferes.
 * @template [T=unknown]
 * @typedef {Generator<number | undefined, T, void>} Sequence
 */

/** @type {typeof volume.write} */
function writeTo(fd, bytes, position) {
  if (fd === 1 || fd === 2) writeDescriptor(fd, bytes);
  else volume.write(fd, bytes, position);
}

/**
 * Does all of a sequence's jobs at once.
 * @template T
 * @param {Sequence<T>} sequence
 */
function runWhole(sequence) {
  for (;;) {
    const step = sequence.next();
    if (step.done) return step.value;
  }
}

/**
 * Runs `use` on a descriptor, or on a path that one job opens before it and one closes after it.
 * @template T
 * @param {string | number} target
 * @param {string} flags
 * @param {(fd: number) => number} jobsOfUse
 * @param {(fd: number) => Sequence<T>} use
 * @returns {Sequence<T>}
 */
function* withFile(target, flags, jobsOfUse, use) {
  if (typeof target === 'number') return yield* use(target);
  const fd = volume.open(target, flags);
  const jobs = jobsOfUse(fd);
  try {
    if (jobs > 0) yield jobs + 1;
    return yield* use(fd);
  } finally {
    yield;
    volume.close(fd);
  }
}

/**
 * Whether readFile or writeFile is sure to go on after the job that opens the file.
 * @param {string | number} target
 * @param {string} flags
 */
function opensInOwnJob(target, flags) {
  if (typeof target === 'number' || behaviours.wholeFileInOneJob) return false;
  const entry = volume.peek(target);
  if (entry) return entry.bytes !== undefined && !flags.includes('x');
  const folder = volume.peek(`${target}/..`);
  return !flags.includes('r') && folder !== undefined && !folder.bytes;
}

/** @param {number} fd */
const sizeOf = (fd) => volume.fileOf(fd, 'read').entry.bytes?.length ?? 0;

/**
 * After the opening, fstat and then one read for each chunk.
 * @param {string | number} target
 * @param {string} flags
 * @param {'sync' | 'callback' | 'promise'} form
 * @returns {Sequence<Uint8Array[]>}
 */
function* readFile(target, flags, form) {
  const { readChunk, promiseReadChunk } = behaviours;
  const chunk = { sync: Infinity, callback: readChunk, promise: promiseReadChunk }[form];
  /** @param {number} size */
  const untilEmpty = (size) =>
    size === 0 || (form === 'promise' && behaviours.promiseReadsUntilEmpty);
  /** @param {number} fd */
  const jobs = (fd) => 1 + Math.ceil(sizeOf(fd) / chunk) + Number(untilEmpty(sizeOf(fd)));

  const sequence = withFile(target, flags, jobs, function* (fd) {
    const size = sizeOf(fd);
    if (size > chunk) binding.noteGap('the script reads a large file');
    if (behaviours.wholeFileInOneJob && form !== 'sync' && !volume.fileOf(fd, 'read').entry.bytes)
      binding.noteGap('the script reads a folder as a file, which this Node words otherwise');
    const chunks = [];
    for (let left = untilEmpty(size) ? Infinity : size; left > 0;) {
      yield;
      const bytes = volume.read(fd, Math.min(left, chunk), -1).slice();
      if (bytes.length === 0) break;
      chunks.push(bytes);
      left -= bytes.length;
    }
    return chunks;
  });
  const isSmall = typeof target === 'string' && (volume.peek(target)?.bytes?.length ?? 0) <= chunk;
  return behaviours.wholeFileInOneJob && isSmall ? runWhole(sequence) : yield* sequence;
}

/**
 * The opening truncates, and the next job writes.
 * @param {string | number} target
 * @param {string} flags
 * @param {Uint8Array} bytes
 * @param {'sync' | 'callback' | 'promise'} form
 * @returns {Sequence<void>}
 */
function* writeFile(target, flags, bytes, form) {
  const jobs = () => (form === 'promise' && bytes.length === 0 ? 0 : 1);
  // eslint-disable-next-line require-yield -- it is one job
  const sequence = withFile(target, flags, jobs, function* (fd) {
    writeTo(fd, bytes, -1);
  });
  return behaviours.wholeFileInOneJob ? runWhole(sequence) : yield* sequence;
}

/**
 * mkdir with `recursive`: each failed attempt is a job, as is the look at what already exists.
 * @param {string} path
 * @returns {Sequence<string | undefined>} The first folder that it made.
 */
function* makeFolders(path) {
  const existing = volume.peek(path);
  if (existing) {
    yield;
    if (existing.bytes) throw volume.failure('EEXIST', 'mkdir', path);
    return undefined;
  }
  volume.doubtAbsence(path);
  const parent = volume.absolute(`${path}/..`);
  let first;
  if (!volume.peek(parent)) {
    yield;
    first = yield* makeFolders(parent);
    yield;
    if (volume.peek(path)) return (yield* makeFolders(path), first);
  }
  volume.create(path, {}, 'mkdir');
  return first ?? volume.absolute(path);
}

/**
 * rm: an lstat to check the options, and then the removal.
 * @param {string} path
 * @param {{force?: boolean, recursive?: boolean}} options
 * @returns {Sequence<void>}
 */
function* remove(path, { force, recursive }) {
  const entry = force ? volume.peek(path) : volume.find(path, 'lstat');
  if (!entry && volume.peek(`${path}/..`)?.bytes)
    binding.noteGap(
      'the script removes a path below a file, which Node versions treat differently',
    );
  if (entry && !entry.bytes && !recursive) {
    binding.noteGap('the script removes a folder without `recursive`');
    throw volume.failure('EISDIR', 'rm', path);
  }
  yield;
  yield* removeTree(path);
}

/**
 * Node removes the members of a folder side by side, and this one after another.
 * @param {string} path
 * @returns {Sequence<void>}
 */
function* removeTree(path) {
  // lstat, and unless nothing is there, unlink or rmdir.
  if (volume.peek(path)) yield;
  if (volume.descendantsOf(path).length > 0) {
    // That rmdir failed: readdir, the members, and rmdir again.
    yield;
    for (const name of volume.namesIn(path)) {
      yield;
      yield* removeTree(`${path}/${name}`);
    }
    yield;
  }
  volume.remove(path);
}

/**
 * The callback form takes an lstat for each part of the path.
 * @param {string} path
 * @param {'sync' | 'callback' | 'promise'} form
 * @returns {Sequence<string>}
 */
function* realpath(path, form) {
  const parts = form === 'callback' ? volume.absolute(path).split('/').slice(2) : [];
  yield* parts.map(() => undefined);
  volume.find(path, 'lstat');
  return volume.absolute(path);
}

module.exports = {
  makeFolders,
  opensInOwnJob,
  readFile,
  realpath,
  remove,
  runWhole,
  writeFile,
  writeTo,
};
