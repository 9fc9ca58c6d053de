// What the page calls a line of the script.

import { timeline } from '#page/data.js';

const paths = (timeline.files ?? []).map(({ path }) => path);

/**
 * The shortest end of a path that no other file of the page has.
 * @param {string} path
 */
function shorten(path) {
  const parts = path.split('/');
  for (let length = 1; length < parts.length; length++) {
    const end = parts.slice(-length).join('/');
    if (!paths.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) return end;
  }
  return path;
}

const shortPaths = new Map(paths.map((path) => [path, shorten(path)]));

/**
 * `line 3` if the page has one file, and otherwise `lib.js:3`. Empty if there is no line.
 * @param {Partial<SourceLine>} place
 */
export function placeName({ file = '', line }) {
  if (!line) return '';
  return paths.length > 1 ? `${shortPaths.get(file) ?? file}:${line}` : `line ${line}`;
}
