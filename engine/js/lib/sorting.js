// V8 and QuickJS call a comparator with other pairs, in another order. That is a gap unless the
// comparator has no effects and puts the elements in one consistent order.
'use strict';

const { noteGap } = require('binding');
const host = require('host');

const { apply } = Reflect;
const { toString } = Function.prototype;

const DECLARATION = /\b(?:const|let|var)\s+[\w$]+\s*=/g;
const HARMLESS_CALL =
  /\b(?:function\s*[\w$]*|if|return|Number|String|parseInt|parseFloat|Math\.\w+|__tickwise\.power)\s*\(|\.(?:charCodeAt|get|getTime|indexOf|localeCompare|toLowerCase|toUpperCase)\(/g;
const EFFECT =
  /[\w$)\].]\s*[(`]|\+\+|--|(?:<<|>>|[^=!<>])=(?![=>])|\b(?:delete|new|throw)\b|\[native code]/;

/** Before Node 11, a longer array is sorted unstably. */
const LONGEST_STABLE = 10;
/** Each element is compared again with this many of those after it. */
const NEIGHBOURS = 8;

/** @param {Function} compare */
function mayHaveEffects(compare) {
  const source = apply(toString, compare, []);
  return EFFECT.test(source.replace(DECLARATION, ';').replace(HARMLESS_CALL, ';('));
}

/**
 * A comparator such as `(a, b) => a > b` fails this.
 * @param {ArrayLike<unknown>} sorted
 * @param {Function} compare
 */
function isOnlyOrder(sorted, compare) {
  const { length } = sorted;
  const isStable = host.nodeMajor >= 11 || length <= LONGEST_STABLE;
  for (let left = 0; left < length; left++) {
    for (let right = left + 1; right < length && right <= left + NEIGHBOURS; right++) {
      const [a, b] = [sorted[left], sorted[right]];
      if (b === undefined || Object.is(a, b)) continue;
      const [forth, back] = [Number(compare(a, b)), Number(compare(b, a))];
      if (!(forth < 0 && back > 0) && !(isStable && forth === 0 && back === 0)) return false;
    }
  }
  return true;
}

/**
 * @param {ArrayLike<unknown>} sorted
 * @param {Function} compare
 */
function doubtSort(sorted, compare) {
  if (!(sorted.length > 1)) return;
  if (mayHaveEffects(compare)) {
    noteGap('a comparator may have effects, and V8 calls it in another order when sorting');
  } else if (!isOnlyOrder(sorted, compare)) {
    noteGap('a comparator allows several orders, and V8 may pick another when sorting');
  }
}

module.exports = { doubtSort };
