// How the standard modules differ between Node versions, each difference under a name.
'use strict';

const { nodeMajor } = require('host');

module.exports = {
  /**
   * Removes the members that this version does not have yet.
   * @param {object} target
   * @param {Record<string, number>} firstVersions
   */
  removeNewer(target, firstVersions) {
    for (const [name, first] of Object.entries(firstVersions)) {
      if (nodeMajor < first) Reflect.deleteProperty(target, name);
    }
  },

  /** Objects print as `{ a: 1,\n  b: 2 }` and break at 60 columns. */
  hangingBraces: nodeMajor <= 10,
  /** A nested value that spans lines starts after `key: \n`, whatever its width. */
  breaksBeforeMultilineValues: nodeMajor <= 8,
  /** A Map or a Set indents what spans lines inside it. */
  indentsInCollections: nodeMajor >= 10,
  /** Braces go on lines of their own when an entry spans lines, however short it is. */
  breaksAroundMultilineEntries: nodeMajor >= 16,
  /** `%c` takes an argument. */
  hasPercentC: nodeMajor >= 12,
  /** Strings with a single quote are wrapped in another kind of quote. */
  picksQuotes: nodeMajor >= 12,
  /** `Map(1) {` rather than `Map {`. */
  printsCollectionSize: nodeMajor >= 14,
  /** `Uint8Array(2) [` rather than `Uint8Array [`. */
  printsListLength: nodeMajor >= 12,
  /** `[class A]` rather than `[Function: A]`. */
  printsClasses: nodeMajor >= 12,
  /** `Foo [Map]`, `[Object: null prototype]`, and `[Foo]` for an instance that lies too deep. */
  printsTags: nodeMajor >= 10,
  /** `[Function (anonymous)]` rather than `[Function]`. */
  namesAnonymousFunctions: nodeMajor >= 14,
  /** `<ref *1>` and `[Circular *1]` rather than `[Circular]`. */
  numbersCycles: nodeMajor >= 14,
  /** `Symbol(s): 1` rather than `[Symbol(s)]: 1`. */
  bareSymbolKeys: nodeMajor >= 24,
  /** `[byteLength]: 1` rather than `byteLength: 1`. */
  bracketsBufferFields: nodeMajor >= 22,
  /** `Proxy({})` rather than `{}`. */
  marksProxies: nodeMajor >= 26,
  /** Control characters print as `\x01` rather than `\u0001`, and those above ASCII are escaped. */
  hexEscapes: nodeMajor >= 14,
  /** `%s` inspects an object that has no toString of its own. */
  inspectsForPercentS: nodeMajor >= 12,
  /** `console.log(1, 'a')` prints `1 'a'`: strings are bare only after a leading string. */
  quotesAfterNonString: nodeMajor <= 10,
  /** A long string in "Received ..." is cut after it is quoted, and so loses its closing quote. */
  cutsReceivedAfterQuoting: nodeMajor <= 20,
  /** A coded error's name is `TypeError [ERR_X]`. */
  codeInErrorName: nodeMajor <= 10,
  /** A bad callback is ERR_INVALID_CALLBACK rather than ERR_INVALID_ARG_TYPE. */
  hasInvalidCallbackCode: nodeMajor <= 16,
  /** `events.once` returns its promise from an async function, which costs two more jobs. */
  onceIsAsync: nodeMajor >= 14,
  /** A deep comparison's message ends with a line break. */
  diffEndsWithNewline: nodeMajor >= 22,
  /** AssertionError messages have the wording of Node 12 and later. */
  modernAssertMessages: nodeMajor >= 12,
  /** An aborted signal has a `reason`, and an AbortError a `cause`. */
  hasAbortReason: nodeMajor >= 16,
  abortErrorHasCause: nodeMajor >= 16,
};
