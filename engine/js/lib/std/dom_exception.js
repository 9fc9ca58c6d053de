// The DOMException global.
'use strict';

const { defineHidden } = require('std/errors');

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

class DOMException extends Error {
  static ABORT_ERR = LEGACY_CODES.AbortError;
  static TIMEOUT_ERR = LEGACY_CODES.TimeoutError;

  /**
   * @param {string} [message]
   * @param {string | {name?: string, cause?: unknown}} [name]
   */
  constructor(message = '', name = 'Error') {
    super(message, typeof name === 'object' ? name : undefined);
    defineHidden(this, 'name', String(typeof name === 'object' ? (name.name ?? 'Error') : name));
  }

  get code() {
    return LEGACY_CODES[this.name] ?? 0;
  }

  get [Symbol.toStringTag]() {
    return 'DOMException';
  }
}

module.exports = { DOMException };
