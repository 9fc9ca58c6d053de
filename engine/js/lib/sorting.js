// For what short_sort.js does not take, V8 and QuickJS call a comparator with other pairs, in another
// order. That is a gap unless the comparator has no effects and puts the elements in one
// consistent order.
'use strict';

const { noteGap } = require('binding');
const host = require('host');

const TEXT_OR_COMMENT = /(['"`])(?:\\.|(?!\1)[^])*\1|\/\*[^]*?\*\/|\/\/.*/g;
const DECLARATION = /\b(?:const|let|var)(?:\s+[\w$]+|\s*[[{][\s\w$,:]*[\]}])\s*=/g;
const HARMLESS_CALL =
  /\b(?:function\s*[\w$]*|if|return|new\s+Date|Number|String|parseInt|parseFloat|Math\.\w+|__tickwise\.power)\s*\(|\.(?:charCodeAt|get|getTime|indexOf|localeCompare|toLowerCase|toUpperCase)\(/g;
const EFFECT =
  /[\w$)\].]\s*[(`]|\+\+|--|(?:<<|>>|[^=!<>])=(?![=>])|\b(?:delete|new|throw)\b|\[native code]/;

/** Before Node 11, a longer array is sorted unstably. */
const LONGEST_STABLE = 10;
/** Up to this length every pair is compared again. Beyond it, only a subtraction is trusted. */
const LONGEST_CHECKED = 200;
const SUBTRACTION = /^\(?(\w+), *(\w+)\)? *=> *(?:\1([\w.]*) *- *\2\3|\2([\w.]*) *- *\1\4)$/;

let isNoted = false;

/**
 * @param {ArrayLike<unknown>} elements
 * @param {Function} compare
 */
function mayHaveEffects(elements, compare) {
  // A template can hold code.
  const code = host
    .sourceOf(compare)
    .replace(TEXT_OR_COMMENT, (text, quote) => (quote === '`' ? text : ' '));
  if (EFFECT.test(code.replace(DECLARATION, ';').replace(HARMLESS_CALL, ';('))) return true;
  return (
    (/[.[]/.test(code) || Array.from(elements).some((each) => Object(each) === each)) &&
    // A getter, a conversion, or a method with a harmless one's name.
    require('source_features').anySourceHas('hiddenCall')
  );
}

/**
 * A comparator such as `(a, b) => a > b` fails this.
 * @param {ArrayLike<unknown>} sorted
 * @param {Function} compare
 */
function isOnlyOrder(sorted, compare) {
  const { length } = sorted;
  const isStable = host.nodeMajor >= 11 || length <= LONGEST_STABLE;
  if (length > LONGEST_CHECKED && !SUBTRACTION.test(host.sourceOf(compare))) return false;
  const neighbours = length <= LONGEST_CHECKED ? length : 1;
  for (let left = 0; left < length; left++) {
    for (let right = left + 1; right < length && right <= left + neighbours; right++) {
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
  if (isNoted || !(sorted.length > 1)) return;
  if (mayHaveEffects(sorted, compare)) {
    isNoted = true;
    noteGap('a comparator may have effects, and V8 calls it in another order when sorting');
  } else if (!isOnlyOrder(sorted, compare)) {
    isNoted = true;
    noteGap('a comparator may allow several orders, and V8 may pick another when sorting');
  }
}

module.exports = { doubtSort };
