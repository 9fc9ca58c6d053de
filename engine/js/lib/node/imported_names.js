// Which names an ES module gets from a built-in one. An import takes each value at once, and taking
// an unverified one is a gap. So only those are offered that some file of the script asks for.
'use strict';

const binding = require('binding');
const { unverified } = require('members/doubt');

/** Among the names, if the script may take any. */
const WHOLE = '*';

/**
 * @param {string} name Of a built-in module, without `node:`.
 * @returns {Set<string>}
 */
function askedNames(name) {
  const from = `\\s*from\\s*['"](?:node:)?${name}['"]`;
  const lists = new RegExp(`\\{([^{}]*)\\}${from}`, 'g');
  const spaces = new RegExp(`\\*(?:\\s*as\\s+([\\w$]+))?${from}`, 'g');
  /** @type {Set<string>} */
  const names = new Set();
  for (const path of binding.filePaths()) {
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
      if (members.includes(WHOLE)) unverified(`uses all that ${name} exports as one object`);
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
  const asked = askedNames(name);
  const isMentioned = (/** @type {string} */ each) =>
    binding.filePaths().some((path) => binding.fileText(path)?.includes(each));
  const wanted =
    isDynamic || asked.has(WHOLE) ? Object.getOwnPropertyNames(exports).filter(isMentioned) : [];
  // As a script's own test would, this notes a gap for a member that only the real module has.
  return [...asked, ...wanted].filter((each) => each !== WHOLE && Reflect.has(exports, each));
}

module.exports = { importedNames };
