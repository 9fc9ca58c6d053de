// exists.js MAJOR [OWNER NAME]
//
// Looks for every member that any real Node has, and prints the name of each whose presence or type
// is not as recorded for this version. members_test.cc wants a gap for each of those.
'use strict';

const { keyOf } = require('./listed_uses');
const OWNERS = require('./owners');
const { linesOf } = require('./recording');
const { createTrial } = require('./trial');

const major = Number(process.argv[2]);
const [onlyOwner, onlyName] = process.argv.slice(3);
/** Reading one of these ends the run, with its name. The last two change their type with time. */
const REFUSED =
  /^(RegExp |URL# |(Timeout|Immediate)# _idle(Prev|Next)|\w+# _on(Immediate|Timeout))/;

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

function check(owner, lines, object) {
  const isLanguage = !(owner in OWNERS);
  for (const name of new Set(lines.map((line) => line.name))) {
    // QuickJS does not let its well-known symbols be removed.
    if (owner === 'Symbol' && major < 12 && /^(asyncIterator|matchAll)$/.test(name)) continue;
    if (onlyName && name !== onlyName) continue;
    const line = lines.find((each) => each.name === name && each.covers(major));
    const key = keyOf(name);
    // What comes from the language's prototypes is not recorded.
    const base =
      owner === 'Buffer#' ? typedArray.prototype : isLanguage ? Object.getPrototypeOf(object) : {};
    if (key === undefined || (!line && key in base)) continue;
    const hasType = line && line.type !== 'getter' && !REFUSED.test(`${owner} ${name}`);
    const isRight =
      key in object === Boolean(line) && (!hasType || typeof object[key] === line.type);
    console.log(isRight ? 'right' : `${key in object ? 'wrong' : 'lacking'} ${owner} ${name}`);
  }
}

const lines = linesOf(onlyOwner ? `${onlyOwner} ` : '').filter((line) => line.owner !== '#');
let done = Promise.resolve();
for (const owner of new Set(lines.map((line) => line.owner))) {
  const own = linesOf(`${owner} `);
  if (!own.some((line) => line.covers(major))) continue;
  const t = Object.assign(createTrial('/tmp/exists'), { log() {} });
  const use = (object) => object && check(owner, own, object);
  done = done
    .then(() => {
      const found = find(owner, t);
      return found instanceof Promise ? found.then(use) : use(found);
    })
    .then(t.runLastSteps)
    .then(t.cleanUp);
}
done.catch((error) => console.log(`failed: ${error.stack}`));
