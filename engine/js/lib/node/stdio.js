// process.stdout and process.stderr, as pipes. Node writes to a pipe at once for as long as it has
// room. A write that overfills it ends in a later phase, and the writes after it wait for that.
// engine/js/node/output_pipe.h keeps count of the room.
'use strict';

const binding = require('binding');
const behaviours = require('node/behaviours');
const { writeOutput } = require('output');
const { defineMachineFacts, defineUnmodelled } = require('properties');
const EventEmitter = require('std/events');

/** @typedef {{chunk: string | Uint8Array, callback: unknown}} Write */

/** The least high-water mark of any Node: below it, `write` always returns true. */
const ALWAYS_ACCEPTED = 16 * 1024;

let consoleIsWriting = false;

/** @returns {any} */
const bufferClass = () => require('std/buffer').Buffer;

/**
 * @param {unknown} chunk
 * @param {unknown} encoding
 * @returns {string | Uint8Array} A string is to be written as UTF-8.
 */
function toChunk(chunk, encoding) {
  if (typeof chunk === 'string') {
    const isUtf8 = typeof encoding !== 'string' || /^utf-?8$/.test(encoding);
    return isUtf8 ? chunk : bufferClass().from(chunk, encoding);
  }
  if (chunk instanceof Uint8Array) {
    if (require('host').nodeMajor < 10 && !bufferClass().isBuffer(chunk))
      require('members/doubt').unverified('writes a Uint8Array that is no Buffer');
    return bufferClass().from(chunk);
  }
  const types = ['string', 'Buffer', 'TypedArray', 'DataView'];
  throw require('std/errors').codes.ERR_INVALID_ARG_TYPE('chunk', types, chunk);
}

/** @param {unknown} callback */
function tellWritten(callback) {
  if (typeof callback !== 'function') return;
  if (behaviours.writeCallbackGetsNull) callback(null);
  else callback();
}

/**
 * @param {1 | 2} fd
 * @param {string} name
 */
function createOutput(fd, name) {
  /** @type {any} */
  const stream = new EventEmitter();
  /** @type {Write[] | undefined} The write that overfilled the pipe, and those that wait for it. */
  let held;
  let heldLength = 0;
  let totalLength = 0;
  let needsDrain = false;
  /** @type {unknown} */
  let callbackInNextTick;

  /** @param {unknown} callback */
  function afterWrite(callback) {
    callbackInNextTick = undefined;
    if (needsDrain && !held) {
      needsDrain = false;
      stream.emit('drain');
    }
    tellWritten(callback);
  }

  /**
   * @param {Write} write
   * @param {[room: number, waitsForReader: boolean]} overfill
   */
  function hold({ chunk, callback }, [room, waitsForReader]) {
    const bytes = bufferClass().from(chunk);
    const taken = waitsForReader ? room : bytes.length;
    if (taken > 0) writeOutput(fd, bytes.subarray(0, taken));
    const writes = (held = [{ chunk: bytes.subarray(taken), callback }]);
    heldLength = chunk.length;
    binding.awaitPipe(waitsForReader, function pipeHasRoom() {
      held = undefined;
      heldLength = 0;
      for (const each of writes) if (each.chunk.length > 0) writeOutput(fd, each.chunk);
      const later = writes.slice(1).filter((each) => typeof each.callback === 'function');
      if (later.length > 0)
        binding.nextTick(() => later.forEach((each) => tellWritten(each.callback)));
      afterWrite(callback);
    });
  }

  /** @type {(data: unknown, encoding?: unknown, callback?: unknown) => boolean} */
  stream.write = function write(data, encoding, callback = encoding) {
    const chunk = toChunk(data, encoding);
    const hasCallback = typeof callback === 'function';
    const overfill = binding.fillPipe(fd, typeof chunk === 'string' ? chunk : chunk.length, true);
    if (hasCallback) binding.doubtPipe(fd);
    totalLength += chunk.length;
    if (totalLength >= ALWAYS_ACCEPTED && !consoleIsWriting)
      binding.noteAssumption(`the output does not depend on what ${name}.write returns`);

    if (overfill) {
      hold({ chunk, callback }, overfill);
    } else if (held) {
      held.push({ chunk, callback });
      heldLength += chunk.length;
    } else {
      writeOutput(fd, chunk);
    }
    const unwritten = held || !behaviours.countsWriteBeforeTrying ? heldLength : chunk.length;
    const hasRoom = unwritten < behaviours.highWaterMark;
    if (!hasRoom) needsDrain = true;
    if (!held && (hasCallback || !hasRoom)) {
      if (hasCallback && callback === callbackInNextTick)
        binding.noteGap(`Node may join two callbacks of ${name}.write in one tick`);
      callbackInNextTick = callback;
      binding.nextTick(afterWrite, callback);
    }
    return hasRoom;
  };
  Object.assign(stream, { fd, writable: true });
  defineMachineFacts(stream, name, {
    bytesWritten: 0,
    writableHighWaterMark: behaviours.highWaterMark,
    writableLength: 0,
    writableNeedDrain: false,
  });
  defineUnmodelled(stream, `${name}.`, 'end destroy cork uncork pipe setDefaultEncoding');
  return stream;
}

/**
 * How the console writes. It ignores what `write` returns.
 * @param {{write: (text: string) => unknown}} stream
 * @param {string} text
 */
function print(stream, text) {
  consoleIsWriting = true;
  try {
    stream.write(text);
  } finally {
    consoleIsWriting = false;
  }
}

/**
 * fs.writeSync and its kin. They bypass the stream, and fail on a full pipe.
 * @param {1 | 2} fd
 * @param {Uint8Array} bytes
 */
function writeDescriptor(fd, bytes) {
  binding.fillPipe(fd, bytes.length, false);
  binding.doubtPipe(fd);
  writeOutput(fd, bytes);
}

module.exports = { createOutput, print, writeDescriptor };
