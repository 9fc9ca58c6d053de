// One use of one member: it gives the owners and samples their `t`, and prints all that happens. The
// generator of scripts copies this file's text into each script.
'use strict';

/** Text for a value. It does not use `inspect`, which is under test, nor look into Node's objects. */
function show(value, depth = 0) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Object(value) !== value)
    return Object.is(value, -0) ? '-0' : `${typeof value} ${String(value)}`;
  if (typeof value === 'function') return 'a function';
  const inner = (item) => (depth < 3 ? show(item, depth + 1) : '...');
  const kind = value.constructor ? value.constructor.name : 'bare';
  if (value instanceof Error) {
    // The engines word their own errors differently, and those have no code.
    const isEngines = /^(Type|Range|Syntax|URI|Reference)Error$/.test(value.name) && !value.code;
    const message = isEngines ? '' : value.message;
    return [value.name, value.code, value.syscall, message].join('/');
  }
  if (kind === 'Object' || kind === 'bare')
    return `${kind} {${Object.keys(value).map((key) => `${key}: ${inner(value[key])}`)}}`;
  if (/Array$|^(Buffer|Map|Set)$/.test(kind)) return `${kind} [${Array.from(value, inner)}]`;
  if (/^(Date|Number|String|Boolean)$/.test(kind)) return `${kind} ${inner(value.valueOf())}`;
  if (kind === 'RegExp' || kind === 'URL') return `${kind} ${value}`;
  if (kind === 'AbortSignal') return `${kind} ${value.aborted} ${inner(value.reason)}`;
  if (/Event$/.test(kind)) return `${kind} ${value.type} ${value.bubbles} ${value.cancelable}`;
  return kind === 'Stats' ? `${kind} ${value.isFile() && value.size}` : kind;
}

/** `folder` must not exist. Its name is left out of what is printed. */
function createTrial(folder) {
  const [nextSteps, lastSteps, descriptors] = [[], [], []];
  let hasFolder = false;
  let onCall = () => {};
  const print = (text) => process.stdout.write(`${text.split(folder).join('FOLDER')}\n`);

  function removeAll(fs, path) {
    if (!fs.statSync(path).isDirectory()) {
      t.log(path, fs.readFileSync(path, 'latin1'));
      return fs.unlinkSync(path);
    }
    for (const name of fs.readdirSync(path)) removeAll(fs, `${path}/${name}`);
    t.log(path);
    fs.rmdirSync(path);
  }

  const t = {
    log: (...values) => void print(values.map((value) => show(value)).join(', ')),
    /** A function that prints its first three calls. It stops an interval. */
    callback(name) {
      let calls = 0;
      return function (...args) {
        if (calls++ < 3) t.log(name, ...args);
        if (this && this._onTimeout) clearInterval(this);
        if (name === 'callback') onCall();
      };
    },
    whenCalledBack: (action) => void (onCall = action),
    /** The first runs right after the use, and the second when all has settled. */
    next: (step) => void nextSteps.push(step),
    last: (step) => void lastSteps.push(step),
    /** Takes "process.stdout" or "module:fs.promises". */
    find(text) {
      const [first, ...keys] = text.split('.');
      const start = first.startsWith('module:') ? require(first.slice(7)) : global[first];
      return keys.reduce((owner, key) => owner[key], start);
    },
    rejected(reason) {
      const promise = Promise.reject(reason);
      promise.catch(() => {});
      return promise;
    },
    file(name) {
      const fs = require('fs');
      if (!hasFolder) {
        for (const each of ['', '/folder', '/hollow']) fs.mkdirSync(folder + each);
        fs.writeFileSync(`${folder}/full`, 'some text, é');
        fs.writeFileSync(`${folder}/folder/inner`, 'inner');
      }
      hasFolder = true;
      return `${folder}/${name}`;
    },
    open(name, flags) {
      const fd = require('fs').openSync(t.file(name), flags);
      descriptors.push(fd);
      return fd;
    },
    attempt(action) {
      try {
        return action();
      } catch (error) {
        t.log('threw', error);
      }
    },
    runNextSteps: () => nextSteps.splice(0).forEach(t.attempt),
    runLastSteps: () => Promise.all(lastSteps.splice(0).map(t.attempt)),
    cleanUp() {
      const fs = hasFolder && require('fs');
      for (const fd of descriptors) t.attempt(() => fs.closeSync(fd));
      if (hasFolder) removeAll(fs, folder);
    },
  };
  t.shared = t.callback('shared');
  return t;
}

module.exports = { createTrial };
