// The `path` module, as on POSIX.
'use strict';

const { cwd } = require('binding');
const { doubt } = require('members/doubt');
const { guard } = require('members/guard');
const { defineUnmodelled } = require('properties');
const { validateObject, validateString } = require('std/validators');

/**
 * The segments of `path`, with `.` and `..` applied.
 * @param {string} path
 */
function segmentsOf(path) {
  /** @type {string[]} */
  const segments = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (!path.startsWith('/')) segments.push('..');
  }
  return segments;
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return path.startsWith('/');
}

/** @param {string} path */
function normalize(path) {
  const root = isAbsolute(path) ? '/' : '';
  const rest = segmentsOf(path).join('/');
  if (root && !rest) return root;
  return root + (rest || '.') + (path.endsWith('/') ? '/' : '');
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  return normalize(paths.filter(Boolean).join('/'));
}

/** @param {string[]} paths */
function resolve(...paths) {
  paths.forEach((path, index) => validateString(path, `paths[${index}]`));
  const start = paths.map(isAbsolute).lastIndexOf(true);
  const parts = start < 0 ? [cwd, ...paths] : paths.slice(start);
  const resolved = `/${segmentsOf(parts.join('/')).join('/')}`;
  if (start < 0 && !resolved.startsWith(cwd)) doubtWorkingDirectory(cwd);
  return resolved;
}

/**
 * @param {string} from
 * @param {string} to
 */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const [start, end] = [segmentsOf(resolve(from)), segmentsOf(resolve(to))];
  let shared = 0;
  if (resolve(from).startsWith(cwd) !== resolve(to).startsWith(cwd)) doubtWorkingDirectory(cwd);
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).fill('..'), ...end.slice(shared)].join('/');
}

/** @param {string} path About to be taken apart. */
function doubtWorkingDirectory(path) {
  if (path.length > 1 && `${cwd}/`.startsWith(path.replace(/\/*$/, '/')))
    doubt('takes the path of its folder apart', 'which depends on the machine');
}

/** @param {string} path */
function parse(path) {
  const root = isAbsolute(path) ? '/' : '';
  doubtWorkingDirectory(path);
  const trimmed = path.replace(/\/+$/, '');
  const slash = trimmed.lastIndexOf('/');
  const base = trimmed.slice(slash + 1);
  const dot = base.lastIndexOf('.');
  const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
  return {
    root,
    dir: slash > 0 ? trimmed.slice(0, slash) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format(parts) {
  validateObject(parts, 'pathObject');
  const { root = '', name = '', ext = '' } = parts;
  const dir = parts.dir || root;
  const base = parts.base || name + (ext && !ext.startsWith('.') ? '.' : '') + ext;
  return dir === root ? dir + base : `${dir}/${base}`;
}

/**
 * @param {string} path
 * @param {string} [suffix]
 */
function basename(path, suffix = '') {
  validateString(suffix, 'suffix');
  const { base } = parse(path);
  if (suffix === path) return '';
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

const posix = {
  basename,
  delimiter: ':',
  dirname: (/** @type {string} */ path) => parse(path).dir || '.',
  extname: (/** @type {string} */ path) => parse(path).ext,
  format,
  isAbsolute,
  join,
  normalize,
  parse,
  relative,
  resolve,
  sep: '/',
  toNamespacedPath: (/** @type {string} */ path) => path,
};
const win32 = { delimiter: ';', sep: '\\' };
const functions = Object.keys(posix).filter((name) => !(name in win32));
defineUnmodelled(win32, 'path.win32.', functions.join(' '));
defineUnmodelled(posix, 'path.', 'matchesGlob');

module.exports = guard(Object.assign(posix, { posix, win32 }), 'path');
