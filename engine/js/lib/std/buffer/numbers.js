// Buffer's readUInt16LE, writeDoubleBE and their kin, on top of DataView.
'use strict';

const { codes, defineError } = require('std/errors');
const { validateInteger } = require('std/validators');

const outOfBounds = defineError(
  'ERR_BUFFER_OUT_OF_BOUNDS',
  RangeError,
  () => 'Attempt to access memory outside buffer bounds',
);

/** @type {[name: string, viewType: string, size: number][]} */
const FORMATS = [
  ['Int8', 'Int8', 1],
  ['UInt8', 'Uint8', 1],
  ['Int16', 'Int16', 2],
  ['UInt16', 'Uint16', 2],
  ['Int32', 'Int32', 4],
  ['UInt32', 'Uint32', 4],
  ['BigInt64', 'BigInt64', 8],
  ['BigUInt64', 'BigUint64', 8],
  ['Float', 'Float32', 4],
  ['Double', 'Float64', 8],
];

/**
 * @param {Uint8Array} bytes
 * @param {number} offset
 * @param {number} size
 * @returns {any}
 */
function viewAt(bytes, offset, size) {
  if (bytes.length < size) throw outOfBounds();
  const last = bytes.length - size;
  if (offset < 0 || offset > last)
    throw codes.ERR_OUT_OF_RANGE('offset', `>= 0 and <= ${last}`, offset);
  validateInteger(offset, 'offset');
  return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
}

/**
 * @param {number} value
 * @param {string} name
 * @param {number} size
 */
function validateFits(value, name, size) {
  if (!name.includes('Int')) return;
  const min = name.includes('UInt') ? 0n : -(1n << BigInt(size * 8 - 1));
  const max = min + (1n << BigInt(size * 8)) - 1n;
  if (value < min || value > max)
    throw codes.ERR_OUT_OF_RANGE('value', `>= ${min} and <= ${max}`, value);
}

/** @type {Record<string, (this: Uint8Array, ...args: any[]) => unknown>} */
const methods = {};
for (const [name, viewType, size] of FORMATS) {
  for (const order of size === 1 ? [''] : ['LE', 'BE']) {
    for (const spelling of [name, name.replace('UInt', 'Uint')]) {
      methods[`read${spelling}${order}`] = function (offset = 0) {
        return viewAt(this, offset, size)[`get${viewType}`](0, order === 'LE');
      };
      methods[`write${spelling}${order}`] = function (value, offset = 0) {
        validateFits(value, name, size);
        viewAt(this, offset, size)[`set${viewType}`](0, value, order === 'LE');
        return offset + size;
      };
    }
  }
}

module.exports = methods;
