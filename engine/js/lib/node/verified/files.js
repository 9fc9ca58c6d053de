// The verified members of `fs`.
'use strict';

const WRITE_WHOLE = ['file|descriptor, string|bytes', 'file, string, textEncoding|writeOptions'];

/** The arguments of each call that has all three kinds. */
const ON_PATHS = {
  access: ['file', 'file, accessMode'],
  appendFile: WRITE_WHOLE,
  copyFile: ['source, file'],
  lstat: ['file'],
  mkdir: ['file', 'file, mkdirOptions'],
  mkdtemp: ['filePath'],
  open: ['file, flags'],
  readFile: ['file|descriptor', 'file|descriptor, encoding|readOptions'],
  readdir: ['file'],
  realpath: ['file'],
  rename: ['source, file'],
  rm: ['file', 'file, rmOptions'],
  rmdir: ['file'],
  stat: ['file'],
  unlink: ['file'],
  writeFile: WRITE_WHOLE,
};
const ON_DESCRIPTORS = {
  close: ['descriptor'],
  fstat: ['descriptor'],
  fsync: ['descriptor'],
  read: ['descriptor, bytes, count, count, count|null'],
  write: ['descriptor|output, string|bytes'],
};

/** @type {Record<string, number>} Older versions have these, with other results. */
const SINCE = { copyFile: 10, mkdir: 12, rm: 16 };

/**
 * @param {Record<string, string[]>} calls
 * @param {string} suffix Of each name.
 * @param {(form: string) => string} change
 */
function rulesOf(calls, suffix, change) {
  /** @type {Record<string, string>} */
  const rules = {};
  for (const name of Object.keys(calls))
    rules[name + suffix] = [
      ...calls[name].map((form) => `(${change(form)})`),
      ...(name in SINCE ? [`since ${SINCE[name]}`] : []),
    ].join('; ');
  return rules;
}

const ALL = { ...ON_PATHS, ...ON_DESCRIPTORS };
const PROMISIFIED = { '[nodejs.util.promisify.custom]': 'read; since 12' };

const members = {
  fs: {
    ...rulesOf(ALL, '', (form) => `${form}, callback`),
    ...rulesOf(ALL, 'Sync', (form) => form),

    constants: 'read',
    exists: '(file, callback)',
    existsSync: '(file)',
    open: '(file, flags, callback); (file, callback) since 12',
    openSync: '(file, flags); (file) since 12',
    promises: 'read',
    statSync: '(file); (file, statOptions) since 16',
    write: '(descriptor|output, string|bytes, callback); since 10',
  },
  'fs.exists': PROMISIFIED,
  'fs.constants': { F_OK: 'read', R_OK: 'read', W_OK: 'read', X_OK: 'read' },
  'fs.promises': {
    ...rulesOf(ON_PATHS, '', (form) => form.replace('|descriptor', '')),
    constants: 'read',
    open: '(file, flags); (file) since 12',
  },
  'FileHandle#': {
    appendFile: '(string|bytes)',
    close: '(); since 14',
    fd: 'read',
    read: '(bytes, count, count, count|null)',
    readFile: '(encoding|readOptions?)',
    stat: '()',
    sync: '()',
    write: '(string|bytes)',
    writeFile: '(string|bytes)',
    addListener: '',
    prependListener: '',
  },
  'Stats#': {
    isBlockDevice: '()',
    isCharacterDevice: '()',
    isDirectory: '()',
    isFIFO: '()',
    isFile: '()',
    isSocket: '()',
    isSymbolicLink: '()',
    size: 'read',
  },
};

const options = {
  mkdirOptions: { recursive: 'boolean' },
  readOptions: { encoding: 'encoding|null' },
  rmOptions: { force: 'boolean', recursive: 'boolean' },
  statOptions: { throwIfNoEntry: 'boolean' },
  writeOptions: { encoding: 'textEncoding', flag: 'writeFlags' },
};

module.exports = { members, options };
