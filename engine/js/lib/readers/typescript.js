// Turns TypeScript into JavaScript with Sucrase, and tells whether Node could have run it by merely
// leaving out its types.
'use strict';

/** @typedef {{text: string, start: number, isType: boolean}} Token */

const MODIFIER = /^(public|private|protected|readonly|override)$/;
const DECLARES_VALUE = /^(async|class|const|enum|function|let|var)$/;
/** Spaces, and the statements that are left of an import or an export of nothing but types. */
const INERT = /\b(im|ex)port\s*\{\s*\}(\s*from\s*(['"]).*?\3)?|[\s;]/g;

/**
 * Sucrase would drop such a namespace without a word.
 * @param {Token[]} tokens
 * @returns {Token | undefined} The keyword of the first that holds a value.
 */
function findNamespaceWithValues(tokens) {
  /** @type {(Token | null | undefined)[]} For each open brace, its namespace; null if only declared. */
  const open = [];
  /** @type {Token | null | undefined} */
  let coming;
  for (const [index, token] of tokens.entries()) {
    const [before, within] = [tokens[index - 1]?.text ?? '', open.at(-1)];
    if (!token.isType) continue;
    if (token.text === '{' || token.text === '${') {
      open.push(within === null || coming === undefined ? within : coming);
      coming = undefined;
    } else if (token.text === '}') open.pop();
    else if (token.text === ';') coming = undefined;
    else if (/^(namespace|module|global)$/.test(token.text)) {
      if (before === 'declare') coming = null;
      else if (/^[\w$]/.test(tokens[index + 1].text)) coming = token;
    } else if (within && DECLARES_VALUE.test(token.text) && /^(export|[{};])$/.test(before)) {
      if (!/^[:?(]/.test(tokens[index + 1].text)) return within;
    }
  }
  return undefined;
}

/**
 * An enum, a parameter property, `import a = b` or `export = a`.
 * @type {(token: Token, index: number, tokens: Token[]) => boolean}
 */
function makesCode({ text, isType }, index, tokens) {
  const [before, after, later] = [tokens[index - 1], tokens[index + 1], tokens[index + 2]];
  if (MODIFIER.test(text))
    return (
      /^[(,]$/.test(before?.text) &&
      !before.isType &&
      /^(?!(as|in|instanceof)$)[\w$]/.test(after.text)
    );
  if (isType || before?.text === '.') return false;
  if (text === 'enum') return /^[\w$]/.test(after.text);
  return (text === 'export' && after.text === '=') || (text === 'import' && later?.text === '=');
}

/** @type {(token: Token, index: number, tokens: Token[]) => boolean} */
const isModuleStatement = ({ text, isType }, index, tokens) =>
  !isType &&
  (text === 'import' || text === 'export') &&
  tokens[index - 1]?.text !== '.' &&
  /^[\w$*{'"]/.test(tokens[index + 1].text);

/** @type {(source: string, offset: number, message: string) => string} */
function errorAt(source, offset, message) {
  const lines = source.slice(0, offset).split('\n');
  return `${lines.length}:${String(lines.at(-1)).length + 1}: ${message}`;
}

/**
 * @param {(name: string) => any} load Gives a module of Sucrase.
 * @param {string} source
 * @param {boolean} toCommonJs
 * @returns {{text: string, needsCompiler: boolean} | string} As ErasedSource has them, or its error.
 */
function eraseTypes(load, source, toCommonJs) {
  source = source.replace(/\r(?!\n)/g, '\n');
  /** @param {object} options */
  const transform = (options) =>
    load('index').transform(source, {
      transforms: ['typescript'],
      disableESTransforms: true,
      preserveDynamicImport: true,
      ...options,
    }).code;
  try {
    /** @type {Token[]} */
    const tokens = load('parser')
      .parse(source, false, true, false)
      .tokens.map((/** @type {any} */ { start, end, isType }) => ({
        text: source.slice(start, end),
        start,
        isType,
      }));
    const namespace = findNamespaceWithValues(tokens);
    if (namespace)
      return errorAt(
        source,
        namespace.start,
        'Tickwise does not model a namespace that holds values',
      );
    const isModule = tokens.some(isModuleStatement);
    if (isModule && toCommonJs)
      return { text: transform({ transforms: ['typescript', 'imports'] }), needsCompiler: true };
    // A compiler also drops the imported names that only types use, which Node would look for.
    const stripped = transform({ keepUnusedImports: true });
    const compiled = isModule ? transform({}) : stripped;
    const isSame =
      stripped === compiled || stripped.replace(INERT, '') === compiled.replace(INERT, '');
    return isSame
      ? { text: stripped, needsCompiler: tokens.some(makesCode) }
      : { text: compiled, needsCompiler: true };
  } catch (/** @type {any} */ error) {
    if (typeof error.pos !== 'number') throw error;
    return errorAt(source, error.pos, `SyntaxError: ${error.message.replace(/ \(\d+:\d+\)$/, '')}`);
  }
}

module.exports = { eraseTypes };
