// Runs a script on a hosted loop through the Node client's `globals: true`: node run.js SCRIPT
// It needs clients/node built, and `tickwise` on PATH or a server's address in TICKWISE_SERVER.
// The client puts only timers and clocks on the loop; process.js and io.js hand it the rest of
// what the tables use, through its public calls.
'use strict';

const path = require('node:path');
const { pathToFileURL } = require('node:url');

const { connect } = require('../../../clients/node');
const { version } = require('../../../clients/node/package.json');
const { handOverIo } = require('./io.js');
const { handOverProcessEvents } = require('./process.js');

const UNSETTLED_AWAIT_EXIT_CODE = 13;

/**
 * Loading a module takes real I/O, so the loop starts when its body does.
 * @param {string} script
 * @param {() => void} beforeBody
 * @returns {Promise<void>} Resolves once the body has run up to its first `await`.
 */
function startModule(script, beforeBody) {
  const moduleOf = (/** @type {string} */ source) =>
    JSON.stringify(`data:text/javascript,${encodeURIComponent(source)}`);
  const announce = moduleOf("process.emit('tickwise:body')");
  const url = JSON.stringify(pathToFileURL(script).href);
  return new Promise((resolve, reject) => {
    process.once('tickwise:body', () => resolve(beforeBody()));
    process.exitCode = UNSETTLED_AWAIT_EXIT_CODE;
    import(JSON.parse(moduleOf(`import ${announce}; import ${url};`))).then(
      () => {
        if (process.exitCode === UNSETTLED_AWAIT_EXIT_CODE) process.exitCode = 0;
      },
      (error) => {
        reject(error);
        throw error;
      },
    );
  });
}

/**
 * @param {string} script
 * @returns {Promise<void>}
 */
async function main(script) {
  const client = await connect(process.env.TICKWISE_SERVER ?? {});
  const loop = await client.createLoop({ globals: true });
  handOverProcessEvents(loop);
  if (script.endsWith('.mjs')) await startModule(script, () => handOverIo(loop));
  else loop.nextTick(() => (handOverIo(loop), void require(script)));
  await loop.run();
  process.removeAllListeners('beforeExit');
  await client.close();
}

// The harness names a testee by process.release, and treats only "node" as a real Node.
Object.defineProperty(process, 'release', { value: { name: 'tickwise-client', version } });

main(path.resolve(process.argv[2])).catch((error) => {
  console.error(error);
  process.exit(1);
});
