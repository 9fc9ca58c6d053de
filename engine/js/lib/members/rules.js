// Reads the rules of a platform's list of verified members, and checks values against them.
//
// A rule is clauses, joined by "; ":
//
//     read                     A script may read it. Any other clause implies this one.
//     write: TYPE              A script may assign such a value.
//     replace                  A script may assign anything, and it stays a plain property.
//     (TYPE, TYPE?, ...TYPE)   One way to call it. `(...any)` alone costs nothing at a call.
//     new (TYPE)               One way to construct it. The constructor calls `checkNew`.
//     method                   It must be called on its owner. Members of a prototype always must.
//     checks itself            It gets no wrapper, and calls `checkCall` off its usual path.
//     unrecorded               The real one exists only once a script has assigned to it.
//     since 12                 The rule holds from that major version on. After another clause, as
//                              in `(string) since 12`, it limits that clause alone.
//
// An empty rule verifies nothing, even if a base class has a rule of that name. A TYPE is names
// joined by "|", from below or from the platform's own types.
'use strict';

const { classId } = require('binding');
const host = require('host');
const { unverified } = require('members/doubt');

const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const { isInteger } = Number;

/** @typedef {((value: any) => boolean) | Record<string, string>} Type A test, or options by name. */
/**
 * @typedef {object} Verified
 * @property {Record<string, Record<string, string>>} members
 * @property {Record<string, Type>} types
 * @property {boolean} [followsWebIdl] The real methods are no constructors, and refuse a receiver
 *   that their class did not make.
 */

/** @type {Record<string, Type>} Any other result of `typeof` is a type too. */
const COMMON_TYPES = {
  any: () => true,
  count: (value) => isInteger(value) && value >= 0 && value < 2 ** 31,
  integer: (value) => isInteger(value) && value >= -(2 ** 31) && value < 2 ** 31,
  null: (value) => value === null,
  object: (value) => typeof value === 'object' && value !== null,
  primitive: (value) => Object(value) !== value,
};

/**
 * @param {string} owner
 * @param {string} name
 * @returns {string | undefined} Empty if it does not hold for this version.
 */
function ruleOf(owner, name) {
  const rules = host.verified?.members[owner];
  const rule = rules && getOwnPropertyDescriptor(rules, name)?.value;
  if (!rule?.includes('since ')) return rule;
  const clauses = [];
  for (const [clause, first] of rule
    .split('; ')
    .map((/** @type {string} */ each) => each.split('since '))) {
    if (!(host.nodeMajor < Number(first))) clauses.push(clause.trim());
    else if (clause === '') return '';
  }
  return clauses.filter(Boolean).join('; ');
}

/**
 * @param {string} rule
 * @param {string} opening
 * @returns {string[]} What follows `opening` in each clause that has it.
 */
const clausesOf = (rule, opening) =>
  rule
    .split('; ')
    .filter((clause) => clause.startsWith(opening))
    .map((clause) => clause.slice(opening.length));

/**
 * A getter or a prototype would show how often, and in which order, the options are read.
 * @param {any} value
 * @param {Record<string, string>} options
 */
function isOptions(value, options) {
  if (typeof value !== 'object' || value === null) return false;
  if (getPrototypeOf(value) !== Object.prototype && getPrototypeOf(value) !== null) return false;
  return keys(value).every((name) => {
    const property = getOwnPropertyDescriptor(value, name) ?? {};
    if (!getOwnPropertyDescriptor(options, name) || property.get) return false;
    return property.value === undefined || testOf(options[name])(property.value);
  });
}

/** @typedef {(value: unknown) => boolean} Test */

/** @type {Record<string, Test>} */
const tests = Object.create(null);

/**
 * @param {string} type
 * @returns {Test}
 */
function testOf(type) {
  if (type in tests) return tests[type];
  const bar = type.indexOf('|');
  if (bar >= 0) {
    const [first, rest] = [testOf(type.slice(0, bar)), testOf(type.slice(bar + 1))];
    return (tests[type] = (value) => first(value) || rest(value));
  }
  const known = host.verified?.types[type] ?? COMMON_TYPES[type];
  if (typeof known === 'function') return (tests[type] = known);
  return (tests[type] = (value) => (known ? isOptions(value, known) : typeof value === type));
}

/** @typedef {{each: Test[], rest: Test, required: number}} Form One way to call a member. */

/**
 * @param {string} text What follows the opening bracket.
 * @returns {Form}
 */
function compileForm(text) {
  const types = text === ')' ? [] : text.slice(0, -1).split(', ');
  const rest = testOf(text.includes('...') ? String(types.pop()).slice('...'.length) : 'undefined');
  const required = types.filter((type) => !type.endsWith('?')).length;
  return { each: types.map((type) => testOf(type.replace('?', '|undefined'))), rest, required };
}

/** @type {Record<string, Record<string, Form[]>>} Many members have the same rule. */
const compiled = { '(': Object.create(null), 'new (': Object.create(null) };

/**
 * @param {string} rule
 * @param {'(' | 'new ('} opening Of the clauses that hold the forms.
 */
const formsOf = (rule, opening) =>
  (compiled[opening][rule] ??= clausesOf(rule, opening).map(compileForm));

/**
 * @param {Form[]} forms
 * @param {ArrayLike<unknown>} args
 */
function fitsAny(forms, args) {
  for (let at = 0; at < forms.length; at++) {
    const { each, rest, required } = forms[at];
    let index = 0;
    while (index < args.length && (index < each.length ? each[index] : rest)(args[index])) index++;
    if (index === args.length && index >= required) return true;
  }
  return false;
}

/** @param {any} value */
function describe(value) {
  if (typeof value === 'string') return value.length <= 12 ? JSON.stringify(value) : 'a string';
  if (typeof value === 'function') return 'a function';
  if (Object(value) !== value) return String(value);
  const isPlain = classId(value) === classId({});
  const names = isPlain && getPrototypeOf(value) === Object.prototype ? keys(value) : [];
  return names.length > 0 && names.length <= 6 ? `{${names.join(', ')}}` : 'an object';
}

/**
 * @param {string} act Such as "calls fs.stat".
 * @param {ArrayLike<unknown>} args
 */
function doubtArguments(act, args) {
  unverified(`${act}(${Array.prototype.slice.call(args, 0, 6).map(describe).join(', ')})`);
}

/**
 * @param {string} rule
 * @param {unknown} value
 */
const mayWrite = (rule, value) => clausesOf(rule, 'write: ').some((type) => testOf(type)(value));

module.exports = { doubtArguments, fitsAny, formsOf, mayWrite, ruleOf };
