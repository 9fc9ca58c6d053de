// A build step, run by qjs with the path of profiles.js. It prints the profiles as C++ constants
// for profile.cc, so that reading them costs the binary nothing.
/* global std, scriptArgs */
'use strict';

const definition = { exports: /** @type {typeof import('./profiles')} */ ({}) };
new Function('module', std.loadFile(scriptArgs[1]))(definition);
const { LIBUVS, NODE_8_LOOP, names, profileNamed } = definition.exports;

/** @param {string} version */
const rank = (version) => version.split('.').reduce((sum, part) => sum * 1000 + Number(part), 0);
/** @param {string} name */
const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
/** @type {(type: string, name: string, elements: string[]) => void} */
const printArray = (type, name, elements) =>
  console.log(`constexpr ${type} ${name}[] = {\n${elements.join(',\n')}};`);

/**
 * @param {string} name
 * @param {ReturnType<typeof profileNamed>} profile
 * @param {string} era A key of LIBUVS.
 * @param {string} libuv A version of that era.
 */
function initializer(name, profile, era, libuv) {
  const { node, majors } = profile.release;
  const eras = Object.keys(LIBUVS);
  const fields = Object.assign({}, ...Object.values(LIBUVS).slice(0, eras.indexOf(era) + 1));
  delete fields.since;
  for (const key of Object.keys(NODE_8_LOOP)) fields[key] = Reflect.get(profile, key);
  fields.checkEntryDrain = `CheckEntryDrain::k${fields.checkEntryDrain}`;
  return `{.name = "${name}", .node_version = "${node}", .libuv_version = "${libuv}",
    .first_major = ${majors[0]}, .last_major = ${majors[1]}, .libuv_era = "${era}",
    ${Object.entries(fields).map(([key, value]) => `.${snakeCase(key)} = ${value}`)}}`;
}

const listed = [];
const variants = [];
for (const name of names) {
  const profile = profileNamed(name);
  const { libuv } = profile.release;
  const own = Object.values(LIBUVS).findLast(({ since }) => rank(since) <= rank(libuv));
  for (const [era, changes] of Object.entries(LIBUVS)) {
    if (changes === own) listed.push(initializer(name, profile, era, libuv));
    // The timers of Node 8 and 10 are modelled only on their own libuv.
    else if (profile.drainsBetweenCallbacks)
      variants.push(initializer(`${name}-${era}`, profile, era, changes.since));
  }
}
printArray('NodeProfile', 'kListed', listed);
printArray('NodeProfile', 'kVariants', variants);
printArray(
  'LibuvEra',
  'kLibuvEras',
  Object.entries(LIBUVS).map(([era, { since }]) => `{"${era}", {${since.split('.')}}}`),
);
