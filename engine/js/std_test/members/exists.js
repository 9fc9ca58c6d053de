// exists.js MAJOR
//
// Looks for every member that any real Node has, and prints for each whether its presence and type
// are as recorded for this version. members_test.cc wants a gap for each that is not.
'use strict';

const { keyOf } = require('./listed_uses');
const OWNERS = require('./owners');
const { linesOf } = require('./recording');
const { createTrial } = require('./trial');

const major = Number(process.argv[2]);
/** Reading one of these ends the run, with its name. The last two change their type with time. */
const REFUSED =
  /^(RegExp |Array fromAsync|URL# |(Timeout|Immediate)# _idle(Prev|Next)|\w+# _on(Immediate|Timeout))/;

const typedArray = Object.getPrototypeOf(Uint8Array);
const INTRINSICS = {
  TypedArray: typedArray,
  'TypedArray#': typedArray.prototype,
  'Iterator#': Object.getPrototypeOf(Object.getPrototypeOf([].keys())),
  'ArrayIterator#': Object.getPrototypeOf([].keys()),
  'Generator#': Object.getPrototypeOf(function* () {}).prototype,
};

function find(owner, t) {
  if (owner in OWNERS) return OWNERS[owner](t);
  if (owner in INTRINSICS) return INTRINSICS[owner];
  const found = /^[A-Z]\w+#?$/.test(owner) && global[owner.replace('#', '')];
  return found && (owner.endsWith('#') ? found.prototype : found);
}

/** guard.js gives a listed function its name and length, but nothing does for the language's. */
function isAsRecorded(value, { type, signature, name }, isLanguage) {
  if (typeof value !== type) return false;
  const hasSignature = isLanguage && type === 'function' && name !== 'constructor';
  return !hasSignature || signature === `${value.length} ${value.name}`;
}

function check(owner, lines, object) {
  const isLanguage = !(owner in OWNERS);
  const current = new Map(
    lines.filter((line) => line.covers(major)).map((line) => [line.name, line]),
  );
  for (const name of new Set(lines.map((line) => line.name))) {
    // QuickJS does not let its well-known symbols be removed.
    if (owner === 'Symbol' && major < 12 && /^(asyncIterator|matchAll)$/.test(name)) continue;
    const line = current.get(name);
    const key = keyOf(name);
    // What comes from the language's prototypes is not recorded.
    const base =
      owner === 'Buffer#' ? typedArray.prototype : isLanguage ? Object.getPrototypeOf(object) : {};
    if (key === undefined || (!line && key in base)) continue;
    const hasType = line && line.type !== 'getter' && !REFUSED.test(`${owner} ${name}`);
    const isRight =
      key in object === Boolean(line) && (!hasType || isAsRecorded(object[key], line, isLanguage));
    console.log(isRight ? 'right' : `wrong ${owner} ${name}`);
  }
}

const linesByOwner = new Map();
for (const line of linesOf('').filter(({ owner }) => owner !== '#')) {
  if (!linesByOwner.has(line.owner)) linesByOwner.set(line.owner, []);
  linesByOwner.get(line.owner).push(line);
}
let done = Promise.resolve();
for (const [owner, lines] of linesByOwner) {
  if (!lines.some((line) => line.covers(major))) continue;
  const t = Object.assign(createTrial('/tmp/exists'), { log() {} });
  const use = (object) => object && check(owner, lines, object);
  done = done
    .then(() => {
      const found = find(owner, t);
      return found instanceof Promise ? found.then(use) : use(found);
    })
    .then(t.runLastSteps)
    .then(t.cleanUp);
}
done.catch((error) => console.log(`failed: ${error.stack}`));
