// Which names an ES module gets from a CommonJS file or a built-in module. An import takes each
// value at once, and taking an unverified one is a gap. So of a built-in module only those are
// offered that some file of the script asks for.
'use strict';

const binding = require('binding');
const { unverified } = require('members/doubt');
const { formatOf, lookUp } = require('node/resolve');

/** Among the names, if the script may take any. */
const WHOLE = '*';

/**
 * @param {string} name Of a module, without `node:`.
 * @param {() => void} onWhole Hears that the script may take any.
 * @returns {Set<string>}
 */
function askedNames(name, onWhole) {
  const from = `\\s*from\\s*['"](?:node:)?${name.replace(/\W/g, '\\$&')}['"]`;
  const lists = new RegExp(`\\{([^{}]*)\\}${from}`, 'g');
  const spaces = new RegExp(`\\*(?:\\s*as\\s+([\\w$]+))?${from}`, 'g');
  /** @type {Set<string>} */
  const names = new Set();
  for (const path of binding.filesImporting(name)) {
    const text = String(binding.fileText(path));
    for (const [, list] of text.matchAll(lists)) {
      for (const [word] of list.matchAll(/(?<!\bas\s+|[\w$])[\w$]+/g)) names.add(word);
    }
    for (const [, space] of text.matchAll(spaces)) {
      const rest = text.replace(spaces, '');
      const uses = new RegExp(
        `(?<![\\w$.'"/:])${space?.replaceAll('$', '\\$')}\\b(?:\\.([\\w$]+))?`,
        'g',
      );
      const members = space ? [...rest.matchAll(uses)].map((use) => use[1] ?? WHOLE) : [WHOLE];
      if (members.includes(WHOLE)) onWhole();
      for (const member of members) names.add(member);
    }
  }
  return names;
}

/**
 * @param {string} name
 * @param {any} exports
 * @param {boolean} isDynamic Whether import() has been called, which may ask for anything.
 */
function importedNames(name, exports, isDynamic) {
  const asked = askedNames(name, () => unverified(`uses all that ${name} exports as one object`));
  const isMentioned = (/** @type {string} */ each) =>
    binding.filePaths().some((path) => binding.fileText(path)?.includes(each));
  const wanted =
    isDynamic || asked.has(WHOLE) ? require('unmodelled').namesOf(exports).filter(isMentioned) : [];
  // As a script's own test would, this notes a gap for a member that only the real module has.
  return [...asked, ...wanted].filter((each) => each !== WHOLE && Reflect.has(exports, each));
}

/**
 * Those that Node finds in a CommonJS file before it runs it.
 * @param {string} path
 */
function exportedNames(path) {
  const paths = new Set([path]);
  /** @type {string[]} */
  const found = [];
  for (const each of paths) {
    const [names, reexports] = binding.commonJsExportsOf(each);
    found.push(...names);
    for (const specifier of reexports) {
      const { name } = lookUp(specifier, each, false);
      if (/^\/.*\.c?[jt]s$/.test(name) && formatOf(name) === 'commonjs') paths.add(name);
    }
  }
  return found;
}

/**
 * Where a compiler turns imports into `require`, TypeScript may take names that Node does not find.
 * @param {string} specifier
 * @param {string[]} exported
 */
const namesOfCompilers = (specifier, exported) =>
  [...askedNames(specifier, () => {})].filter(
    (name) => name !== WHOLE && name !== 'default' && !exported.includes(name),
  );

module.exports = { exportedNames, importedNames, namesOfCompilers };
