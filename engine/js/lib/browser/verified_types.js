// The arguments that verified.js names. No test here may run a script's code.
'use strict';

const { classId, ownerOf } = require('binding');
const INERT_TAGS = require('browser/inert_tags');

const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const [OBJECT, ARRAY, BYTES] = [{}, [], new Uint8Array()].map((each) => classId(each));

const HEADER_NAME = /^(accept|authorization|content-type|x-[\w-]+)$/i;
const ASCII = /^[ -~]*$/;

const matching = (/** @type {RegExp} */ pattern) => (/** @type {unknown} */ value) =>
  typeof value === 'string' && pattern.test(value);
const ownedBy = (/** @type {RegExp} */ pattern) => (/** @type {unknown} */ value) =>
  pattern.test(ownerOf(value) ?? '');

/**
 * Whether it is a plain object or array with no getter, whose every field passes.
 * @param {any} value
 * @param {(field: unknown, name: string) => boolean} passes
 */
function hasPlainFields(value, passes) {
  const kind = classId(value);
  const isPlain = kind === ARRAY || (kind === OBJECT && getPrototypeOf(value) === Object.prototype);
  if (!isPlain || ownerOf(value) !== undefined) return false;
  return keys(value).every((name) => {
    const property = getOwnPropertyDescriptor(value, name) ?? {};
    return 'value' in property && passes(property.value, name);
  });
}

/**
 * @param {unknown} value
 * @param {Set<unknown>} [seen]
 * @returns {boolean}
 */
function isData(value, seen) {
  if (Object(value) !== value) return typeof value !== 'symbol';
  if (seen?.has(value)) return true;
  const known = (seen ?? new Set()).add(value);
  return hasPlainFields(value, (field) => isData(field, known));
}

/**
 * A browser's console has no text form of any other value.
 * @param {unknown} value
 */
function isPrintable(value) {
  if (typeof value === 'string') return true;
  if (typeof value === 'number') return !Object.is(value, -0);
  return typeof value === 'boolean' || value === null || value === undefined;
}

const EVENT_OPTIONS = { bubbles: 'boolean', cancelable: 'boolean', composed: 'boolean' };

/** @type {Record<string, import('../members/rules').Type>} */
const TYPES = {
  ascii: matching(ASCII),
  base64: matching(/^([\da-z+/]{4})*([\da-z+/]{2}==|[\da-z+/]{3}=)?$/i),
  bytes: (value) => classId(value) === BYTES,
  code: (value) => typeof value === 'string' && value !== '',
  customEventOptions: { ...EVENT_OPTIONS, detail: 'any' },
  data: (value) => isData(value),
  delay: (value) => typeof value === 'number' || typeof value === 'string' || value === null,
  element: ownedBy(/^Element#$/),
  event: ownedBy(/Event#$/),
  eventOptions: EVENT_OPTIONS,
  fragment: matching(/^#?[\w./?&=:-]*$/),
  headerName: matching(HEADER_NAME),
  headers: (value) =>
    classId(value) === OBJECT &&
    hasPlainFields(value, (field, name) => HEADER_NAME.test(name) && matching(ASCII)(field)),
  id: matching(/./),
  inertTag: (value) => INERT_TAGS.includes(value),
  listenerOptions: { capture: 'boolean', once: 'boolean', passive: 'boolean', signal: 'signal' },
  method: matching(/^(GET|POST|PUT|PATCH|DELETE|get|post)$/),
  node: ownedBy(/^(Document|Element)#$/),
  origin: matching(/^(\*|\/|http:\/\/localhost)$/),
  printable: isPrintable,
  requestOptions: { body: 'string', headers: 'headers', method: 'method', signal: 'signal' },
  responseType: matching(/^(|text|json)$/),
  selector: matching(/^[#.]?[a-z_][\w-]*$/i),
  signal: ownedBy(/^AbortSignal#$/),
  true: (value) => value === true,
  unformatted: (value) => (typeof value === 'string' ? !value.includes('%') : isPrintable(value)),
  url: matching(/^(https?:\/\/[a-z][\w.-]*(?=\/|$)|(?!\/\/))[\w./-]*([?#][!-~]*)?$/),
};

module.exports = { TYPES };
