// The DOMException global.
'use strict';

const { calledByLibrary } = require('binding');
const { checkNew, guardClass } = require('members/guard');

/** @type {Record<string, number>} */
const LEGACY_CODES = {
  IndexSizeError: 1,
  HierarchyRequestError: 3,
  WrongDocumentError: 4,
  InvalidCharacterError: 5,
  NoModificationAllowedError: 7,
  NotFoundError: 8,
  NotSupportedError: 9,
  InUseAttributeError: 10,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidModificationError: 13,
  NamespaceError: 14,
  InvalidAccessError: 15,
  TypeMismatchError: 17,
  SecurityError: 18,
  NetworkError: 19,
  AbortError: 20,
  URLMismatchError: 21,
  QuotaExceededError: 22,
  TimeoutError: 23,
  InvalidNodeTypeError: 24,
  DataCloneError: 25,
};

const { captureStackTrace } = /** @type {any} */ (Error);

/** @type {WeakMap<object, {name: string, message: string}>} Error's constructor reads them too early for private fields. */
const fields = new WeakMap();

class DOMException extends Error {
  static ABORT_ERR = LEGACY_CODES.AbortError;
  static TIMEOUT_ERR = LEGACY_CODES.TimeoutError;

  /**
   * @param {string} [message]
   * @param {string | {name?: string, cause?: unknown}} [name]
   */
  constructor(message = '', name = 'Error') {
    if (!calledByLibrary()) checkNew('DOMException', arguments);
    super(undefined, typeof name === 'object' ? name : undefined);
    const text = String(typeof name === 'object' ? (name.name ?? 'Error') : name);
    fields.set(this, { name: text, message: `${message}` });
    captureStackTrace(this);
  }

  get name() {
    return fields.get(this)?.name ?? 'Error';
  }

  get message() {
    return fields.get(this)?.message ?? '';
  }

  get code() {
    return LEGACY_CODES[this.name] ?? 0;
  }

  get [Symbol.toStringTag]() {
    return 'DOMException';
  }
}

guardClass(DOMException);

module.exports = { DOMException };
