// For the module loaders and the file system.
'use strict';

/** @param {string} path Absolute. */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

module.exports = { folderOf };
