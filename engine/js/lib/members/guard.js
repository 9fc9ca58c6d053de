// Deny by default. What we imitate of a runtime is exact only as far as tests compare it with the
// real one, and the platform lists how far that is (see rules.js). Any other use is a gap, and
// otherwise goes on as it would.
'use strict';

const { calledByLibrary, classId, isFallback, ownerOf, recordedNames } = require('binding');
const host = require('host');
const {
  doubtFields,
  doubtReading,
  labelOf,
  listedFunctions,
  markIfOwn,
  nameOf,
  unverified,
} = require('members/doubt');
const { NEWEST, addFallback, isExempt, recorded } = require('members/fallback');
const { doubtArguments, fitsAny, formsOf, mayWrite, ruleOf } = require('members/rules');
const { define, defineLazy } = require('properties');

const { apply, ownKeys } = Reflect;
const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;
const { isPrototypeOf } = Object.prototype;

/** Spread syntax and Object.assign copy this key, and so call its getter. */
const COPY_ALARM = Symbol('imitation');
const COPY_ALARM_PROPERTY = {
  enumerable: true,
  configurable: true,
  get() {
    if (!calledByLibrary()) doubtFields(this, 'lists the fields of');
    return undefined;
  },
  set() {},
};

/** Some of the real functions have one, and some do not. */
const UNKNOWN_PROTOTYPE = {
  configurable: true,
  get() {
    if (!calledByLibrary()) unverified("reads the prototype of one of the runtime's functions");
    return undefined;
  },
};

/** @type {Map<Function, Function>} So that two names of one function stay equal. */
const wrappers = new Map();

/** @type {(owner: string, major: number) => boolean} */
const isRecorded = (owner, major) => recordedNames(host.recording, owner, major).length > 0;

/**
 * Every run starts from a copy of the heap, so a member's closures hold this one record and little
 * else. What is the same for each call is worked out here, before the heap is saved.
 * @typedef {object} Member
 * @property {any} target
 * @property {string} owner
 * @property {string | symbol} key
 * @property {string} rule
 * @property {any} value Its value, or how to make it, or the accessors that compute it.
 * @property {'plain' | 'lazy' | 'computed'} kind
 */

/** @param {Member} member */
const labelOfMember = ({ owner, key }) => labelOf(owner, nameOf(key));

const ASYNC_FUNCTION = getPrototypeOf(async () => {});
const PROXY = classId(new Proxy({}, {}));
const { isError } = /** @type {any} */ (Error);

/** @param {any} value Neither a proxy of an instance nor an heir of one is an instance itself. */
const wasConstructed = (value) =>
  isError(value) || (classId(value) !== PROXY && hasOwn(value, COPY_ALARM));

/**
 * @param {Member} member
 * @param {unknown} receiver
 */
const isOwner = ({ target, owner }, receiver) =>
  owner.endsWith('#')
    ? apply(isPrototypeOf, target, [receiver ?? globalThis]) &&
      (!host.verified?.followsWebIdl || wasConstructed(receiver ?? globalThis))
    : (receiver ?? globalThis) === target;

/**
 * @param {Member} member
 * @param {Function} original
 */
function wrap(member, original) {
  const forms = formsOf(member.rule, '(');
  const isMethod = member.owner.endsWith('#') || member.rule.includes('method');
  const { wrapper } = {
    /** @param {unknown[]} args */
    wrapper(...args) {
      if (isMethod && !isOwner(member, this))
        unverified(`calls ${labelOfMember(member)} on another object`);
      else if (!fitsAny(forms, args)) doubtArguments(`calls ${labelOfMember(member)}`, args);
      const result = apply(original, this, args);
      return typeof result === 'function' ? markIfOwn(result, labelOfMember(member)) : result;
    },
  };
  for (const key of ownKeys(original)) {
    if (key !== 'prototype')
      defineProperty(wrapper, key, getOwnPropertyDescriptor(original, key) ?? {});
  }
  wrappers.set(original, wrapper);
  return wrapper;
}

/**
 * Gives a listed function its checks, and the length, name and kind of the real one.
 * @param {Member} member
 * @param {any} value
 */
function prepare(member, value) {
  const { rule } = member;
  if (typeof value !== 'function' || rule === '') return value;
  const isCalled = rule[0] === '(' || rule.includes('; (');
  const [, length, spelling = '', kind] = (recorded(member.owner, nameOf(member.key)) ?? '').split(
    ' ',
  );
  const name = spelling.replace('~', ' ');
  const known = wrappers.get(value);
  if (known?.name === name) return known;
  const isFree =
    !isCalled ||
    rule.includes('checks itself') ||
    (rule.includes('(...any)') && !rule.includes('method'));
  const prepared = isFree ? value : wrap(member, value);
  if (prepared.name !== name) defineProperty(prepared, 'name', { value: name });
  if (prepared.length !== Number(length))
    defineProperty(prepared, 'length', { value: Number(length) });
  if (kind === 'async' && getPrototypeOf(prepared) === Function.prototype)
    Object.setPrototypeOf(prepared, ASYNC_FUNCTION);
  if (!host.verified?.followsWebIdl && !hasOwn(prepared, 'prototype'))
    defineProperty(prepared, 'prototype', UNKNOWN_PROTOTYPE);
  listedFunctions.add(prepared);
  const label = labelOfMember(member);
  // The releases of this version differ in them.
  if (kind === 'varies') for (const key of ['name', 'length']) doubtReading(prepared, key, label);
  // A function may have members of its own, as `fs.realpath.native` is.
  const hasMembers = isCalled && (isRecorded(label, host.nodeMajor) || isRecorded(label, NEWEST));
  return hasMembers && ownerOf(prepared) === undefined ? guard(prepared, label) : prepared;
}

/**
 * @param {Member} member
 * @param {unknown} receiver
 */
function read(member, receiver) {
  if (member.kind === 'plain') return member.value;
  if (member.kind === 'lazy') return store(member, prepare(member, member.value()));
  if (!isOwner(member, receiver)) unverified(`reads ${labelOfMember(member)} of another object`);
  return apply(member.value.get, receiver, []);
}

/**
 * @param {Member} member
 * @param {unknown} value
 */
function store(member, value) {
  member.kind = 'plain';
  return (member.value = value);
}

/**
 * @param {Member} member
 * @param {object} receiver
 * @param {unknown} given
 * @param {boolean} byLibrary
 */
function write(member, receiver, given, byLibrary) {
  const { target, key, rule, value, kind } = member;
  // An heir may have a method of its own.
  const isOverride = receiver !== target && kind !== 'computed';
  // Node calls the methods of its own objects, such as `process.emit`, at other times than we do.
  const isNodes = !host.verified?.followsWebIdl && isFallback(getPrototypeOf(receiver));
  if (!byLibrary && !(isOverride ? rule !== '' && !isNodes : mayWrite(rule, given)))
    unverified(`writes ${labelOfMember(member)}`);
  if (isOverride) define(receiver, key, given, true);
  else if (kind !== 'computed') store(member, given);
  else if (value.set) apply(value.set, receiver, [given]);
}

/** @param {Member} member */
function defineAccessors(member) {
  defineProperty(member.target, member.key, {
    get() {
      if (member.rule === '' && !calledByLibrary()) unverified(`reads ${labelOfMember(member)}`);
      return member.kind === 'plain' ? member.value : read(member, this);
    },
    set(given) {
      write(member, this, given, calledByLibrary());
    },
  });
}

/**
 * @param {any} target
 * @param {string} owner
 * @param {string | symbol} key
 * @param {string} rule
 * @param {PropertyDescriptor & {get?: {make?: () => unknown}}} property
 */
function guardMember(target, owner, key, rule, property) {
  const make = property.get?.make;
  const kind = make ? 'lazy' : property.get ? 'computed' : 'plain';
  /** @type {Member} */
  const member = { target, owner, key, rule, value: make ?? property, kind };
  if (kind === 'plain') member.value = prepare(member, property.value);
  if (kind === 'computed' || !rule.includes('replace')) defineAccessors(member);
  else if (make) defineLazy(target, key, () => read(member, target), property.enumerable);
  else if (typeof member.value === 'function') target[key] = member.value;
}

/**
 * A derived owner may have a rule of its own for an inherited member.
 * @param {object} target
 * @param {string} owner
 */
function copyInheritedWithRules(target, owner) {
  for (const name of Object.keys(host.verified?.members[owner] ?? {})) {
    if (name[0] === '[' || getOwnPropertyDescriptor(target, name)) continue;
    let property;
    for (let holder = target; !property && ownerOf(holder); holder = getPrototypeOf(holder))
      property = !isFallback(holder) && getOwnPropertyDescriptor(holder, name);
    if (property) defineProperty(target, name, property);
  }
}

/**
 * Call it once `target` is complete, and for a base class first.
 * @template {object} Target
 * @param {Target} target
 * @param {string} owner Such as "fs". "Timeout#" is a prototype, and stands for its instances.
 * @returns {Target}
 */
function guard(target, owner) {
  if (host.verified === undefined) return target;
  if (ownerOf(target) !== undefined) copyInheritedWithRules(target, owner);
  // An older version may make instances of a class to which it gives no name.
  const isUnnamed = owner.endsWith('#') && !isRecorded(owner, host.nodeMajor);
  const hiddenKeys = [];
  for (const key of ownKeys(target)) {
    if (isExempt(target, key)) continue;
    const name = nameOf(key);
    const shape = isUnnamed ? 'unknown' : recorded(owner, name);
    const rule = isUnnamed ? '' : (ruleOf(owner, name) ?? '');
    const isThere = shape !== undefined && shape[0] !== '?';
    if (!isThere) hiddenKeys.push(key);
    if (isThere && key === 'constructor') {
      if (!isUnnamed)
        defineProperty(target.constructor, 'length', { value: Number(shape.split(' ')[1]) });
      continue;
    }
    if (!(isThere || rule.includes('unrecorded'))) continue;
    if (target === globalThis && host.engineGlobals.has(name)) continue;
    /** @type {any} */
    const property = getOwnPropertyDescriptor(target, key);
    if (property.configurable && !property.get?.reportsItself)
      guardMember(target, owner, key, rule, property);
  }
  addFallback(target, owner, hiddenKeys, true);
  if (!owner.endsWith('#')) markInstance(target);
  return target;
}

/**
 * Guards a class, as "Name", and its prototype, as "Name#".
 * @param {Function} constructor
 * @param {string} [name]
 */
function guardClass(constructor, name = constructor.name) {
  guard(constructor.prototype, `${name}#`);
  guard(constructor, name);
}

/** @param {object} instance Of a guarded class. Copying its fields becomes a gap. */
function markInstance(instance) {
  if (host.verified !== undefined) defineProperty(instance, COPY_ALARM, COPY_ALARM_PROPERTY);
}

/**
 * @param {'(' | 'new ('} opening
 * @returns {(name: string, args: ArrayLike<unknown>, owner?: string) => void}
 */
const checker =
  (opening) =>
  (name, args, owner = 'globalThis') => {
    if (host.verified !== undefined && !fitsAny(formsOf(ruleOf(owner, name) ?? '', opening), args))
      doubtArguments(`calls ${opening.slice(0, -1)}${labelOf(owner, name)}`, args);
  };

/** For a constructor, and for a function whose rule says that it checks itself. */
const [checkNew, checkCall] = [checker('new ('), checker('(')];

/** @param {Function} original Gives it as a script gets it from its owner. */
const guardedFormOf = (original) => wrappers.get(original) ?? original;

module.exports = {
  COPY_ALARM,
  checkCall,
  checkNew,
  guard,
  guardClass,
  guardedFormOf,
  markInstance,
};
