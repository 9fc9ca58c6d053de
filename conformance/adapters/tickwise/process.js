// Lets the script's listeners on `process` hear of the hosted loop's errors and idle moments.
'use strict';

const THROWING_LISTENER_EXIT_CODE = 7;

/**
 * Not `process.emit`: during a callback the client takes errors that are emitted.
 * @param {string} event
 * @param {unknown[]} values
 * @returns {boolean} Whether it has a listener.
 */
function tell(event, ...values) {
  const listeners = process.rawListeners(event);
  for (const listener of listeners) Reflect.apply(listener, process, values);
  return listeners.length > 0;
}

/**
 * @param {import('../../../clients/node').Loop} loop
 * @returns {void}
 */
function handOverProcessEvents(loop) {
  loop.onBeforeExit(() => void tell('beforeExit', process.exitCode ?? 0));
  loop.onUncaughtException((error, origin) => {
    if (origin === 'unhandledRejection' && tell(origin, error)) return;
    try {
      if (tell('uncaughtException', error, origin)) return;
    } catch (second) {
      console.error(second);
      process.removeAllListeners('exit').exit(THROWING_LISTENER_EXIT_CODE);
    }
    console.error(error);
    process.exit(1);
  });
}

module.exports = { handOverProcessEvents };
