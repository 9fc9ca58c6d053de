// Properties of errors whose text differs in V8. In a search each is an accessor, so that only a
// script that reads it meets a gap, however it spells the reading.
'use strict';

const { calledByLibrary, noteGap, searching } = require('binding');
const { doubtText } = require('members/doubt');
const { define } = require('properties');

const { defineProperty, getOwnPropertyDescriptor } = Object;

let isPeeking = false;

/**
 * Puts an accessor in the place of a plain property, until the script assigns to it.
 * @param {object} error
 * @param {string} name
 * @param {string} gap
 * @param {boolean} trustsLibrary Whether the library may read it freely.
 */
function watchProperty(error, name, gap, trustsLibrary) {
  const property = getOwnPropertyDescriptor(error, name);
  if (!property?.configurable) return;
  let text = property.value;
  defineProperty(error, name, {
    get() {
      if (!isPeeking && (!trustsLibrary || !calledByLibrary())) doubtText(gap);
      return text;
    },
    set(value) {
      const isHeir = this !== error;
      if (isHeir || getOwnPropertyDescriptor(error, name)?.configurable)
        return define(this, name, value, isHeir);
      // With an accessor, a sealed error cannot be told from a frozen one.
      noteGap(gap);
      text = value;
    },
  });
}

/**
 * @template T
 * @param {() => T} read Reads watched properties for a report of ours, which is no gap.
 */
function peek(read) {
  isPeeking = true;
  try {
    return read();
  } finally {
    isPeeking = false;
  }
}

/** @param {object} error */
function watchStack(error) {
  if (searching()) watchProperty(error, 'stack', 'the script reads a stack trace', true);
}

/**
 * `target.stack = origin.stack`, which puts off the gap until the copy is read.
 * @param {any} target
 * @param {any} origin
 */
function copyStack(target, origin) {
  const isWatched = Object(origin) === origin && getOwnPropertyDescriptor(origin, 'stack')?.get;
  const isStored = Reflect.set(Object(target), 'stack', origin.stack);
  if (!isWatched && isStored && Object(origin) === origin && Object.hasOwn(origin, 'stack')) return;
  if (isStored && getOwnPropertyDescriptor(target, 'stack')?.writable) watchStack(target);
  else noteGap('the script reads a stack trace');
}

module.exports = { copyStack, peek, watchProperty, watchStack };
