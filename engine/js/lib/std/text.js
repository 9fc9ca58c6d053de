// TextEncoder and TextDecoder, for UTF-8.
'use strict';

const { unsupported } = require('host');
const { checkNew, guardClass, markInstance } = require('members/guard');
const { countUnfinishedUtf8, latin1, utf8 } = require('std/buffer/encodings');
const { codes, defineError } = require('std/errors');

const invalidData = defineError(
  'ERR_ENCODING_INVALID_ENCODED_DATA',
  TypeError,
  () => 'The encoded data was not valid for encoding utf-8',
);

class TextEncoder {
  constructor() {
    markInstance(this);
  }

  get encoding() {
    return 'utf-8';
  }

  encode(text = '') {
    return utf8.encode(`${text}`);
  }

  /**
   * @param {string} text
   * @param {Uint8Array} destination
   */
  encodeInto(text, destination) {
    const fitting = utf8.encode(text).subarray(0, destination.length);
    const whole = fitting.subarray(0, fitting.length - countUnfinishedUtf8(fitting));
    destination.set(whole);
    return { read: utf8.decode(whole).length, written: whole.length };
  }
}

/** @param {unknown} input */
function bytesOf(input) {
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer || input instanceof SharedArrayBuffer)
    return new Uint8Array(input);
  throw codes.ERR_INVALID_ARG_TYPE(
    'input',
    ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'],
    input,
  );
}

class TextDecoder {
  #options;
  /** The start of a character that the next chunk of a stream must finish. */
  #held = new Uint8Array();
  #atStart = true;

  /** @param {{fatal?: boolean, ignoreBOM?: boolean}} [options] */
  constructor(label = 'utf-8', options = {}) {
    checkNew('TextDecoder', arguments);
    markInstance(this);
    if (!/^\s*utf-?8\s*$/i.test(label)) unsupported(`TextDecoder for ${label}`);
    this.#options = { ...options };
  }

  get encoding() {
    return 'utf-8';
  }
  get fatal() {
    return Boolean(this.#options.fatal);
  }
  get ignoreBOM() {
    return Boolean(this.#options.ignoreBOM);
  }

  /** @param {unknown} [input] */
  decode(input = new Uint8Array(), { stream = false } = {}) {
    const all = new Uint8Array([...this.#held, ...bytesOf(input)]);
    const bytes = all.subarray(0, all.length - (stream ? countUnfinishedUtf8(all) : 0));
    this.#held = all.slice(bytes.length);
    const text = utf8.decode(bytes);
    if (this.fatal && latin1.decode(utf8.encode(text)) !== latin1.decode(bytes))
      throw invalidData();
    const skipsMark = this.#atStart && !this.ignoreBOM;
    this.#atStart = !stream || (this.#atStart && text === '');
    return skipsMark ? text.replace(/^\ufeff/, '') : text;
  }
}

guardClass(TextEncoder);
guardClass(TextDecoder);

module.exports = { TextDecoder, TextEncoder };
