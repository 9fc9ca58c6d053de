// The `fs` module, in its synchronous and callback forms.
'use strict';

const { handOut } = require('descriptors');
const { markResult, unverified } = require('members/doubt');
const { guard } = require('members/guard');
const behaviours = require('node/behaviours');
const { Stats, operations } = require('node/fs/operations');
const { runNow, submit } = require('node/fs/requests');
const { define, defineLazy, defineUnmodelled } = require('properties');

/** @type {Record<string, any>} */
const fs = { Stats, constants: require('node/fs/constants') };

/**
 * @param {string} name
 * @param {import('node/fs/operations').Plan} plan
 */
function runOrDoubt(name, plan) {
  try {
    return runNow(plan);
  } catch (error) {
    // Which of its steps fails, and how Node words that, is not modelled.
    if (plan.inexact) unverified(`gets an error from this form of fs.${name}Sync`);
    // Older Nodes give its fields another order.
    if (require('host').nodeMajor < 22 && error instanceof Error)
      markResult(error, `a failed fs.${name}Sync`, ['toJSON']);
    throw error;
  }
}

for (const [name, plan] of Object.entries(operations)) {
  const give = (/** @type {any} */ result) => (name === 'open' ? handOut(result) : result);
  fs[`${name}Sync`] = (/** @type {unknown[]} */ ...args) => give(runOrDoubt(name, plan(...args)));
  fs[name] = (/** @type {any[]} */ ...args) => {
    if (name === 'close' && args.length === 1) args.push(() => {});
    const callback = args.length > 1 ? args.pop() : undefined;
    if (typeof callback !== 'function') require('std/validators').validateCallback(callback, 'cb');
    const planned = plan(...args);
    submit(name, planned, false, (error, result) => {
      if ('buffer' in planned) callback(error, result ?? 0, planned.buffer);
      else if (error || result === undefined) callback(error);
      else callback(null, give(result));
    });
  };
}

const { access } = fs;

/** @param {unknown} path */
fs.existsSync = (path) => {
  try {
    runNow(operations.access(path));
    return true;
  } catch {
    return false;
  }
};
/** @type {(path: unknown, callback: (exists: boolean) => void) => void} */
fs.exists = (path, callback) => access(path, (/** @type {unknown} */ error) => callback(!error));

define(
  fs.exists,
  Symbol.for('nodejs.util.promisify.custom'),
  (/** @type {unknown} */ path) => new Promise((resolve) => fs.exists(path, resolve)),
);
define(fs.read, Symbol.for('tickwise.promisify.resultNames'), ['bytesRead', 'buffer']);
define(fs.write, Symbol.for('tickwise.promisify.resultNames'), ['bytesWritten', 'buffer']);

const loadPromises = () => {
  if (behaviours.warnsOfFsPromises) {
    require('node/process').emitWarning(
      'The fs.promises API is experimental',
      'ExperimentalWarning',
    );
  }
  return require('node/fs/promises');
};
defineLazy(fs, 'promises', loadPromises, true);

const UNMODELLED = `chmod chown cp fchmod fchown fdatasync ftruncate futimes glob link lutimes opendir
  readlink readv statfs symlink truncate utimes writev`;
defineUnmodelled(fs, 'fs.', `${UNMODELLED} ${UNMODELLED.replace(/\w+/g, '$&Sync')}`);
defineUnmodelled(
  fs,
  'fs.',
  'createReadStream createWriteStream openAsBlob watch watchFile unwatchFile Dirent ReadStream WriteStream',
);

guard(Stats.prototype, 'Stats#');
module.exports = guard(fs, 'fs');
