// Built-in modules of which only a corner is modelled.
'use strict';

const { noteGap } = require('binding');
const { guard } = require('members/guard');
const { defineLazy, defineUnmodelled } = require('properties');

const os = {
  EOL: '\n',
  tmpdir() {
    noteGap('the script reads os.tmpdir(), which depends on the machine');
    return '/tmp';
  },
};
defineUnmodelled(
  os,
  'os.',
  `arch availableParallelism cpus endianness freemem homedir hostname loadavg machine
   networkInterfaces platform release totalmem type uptime userInfo version`,
);
defineUnmodelled(os, 'os.', 'constants', 'object');

const perfHooks = { performance: require('clocks').performance };
defineUnmodelled(
  perfHooks,
  'perf_hooks.',
  'PerformanceObserver createHistogram monitorEventLoopDelay',
);

const workerThreads = { isMainThread: true, parentPort: null, threadId: 0, workerData: null };
for (const name of ['MessageChannel', 'MessagePort']) {
  defineLazy(workerThreads, name, () => Reflect.get(require('node/message_channel'), name), true);
}
defineUnmodelled(
  workerThreads,
  'worker_threads.',
  'BroadcastChannel Worker getEnvironmentData markAsUntransferable receiveMessageOnPort setEnvironmentData',
);

module.exports = {
  os: guard(os, 'os'),
  perfHooks: guard(perfHooks, 'perf_hooks'),
  workerThreads: guard(workerThreads, 'worker_threads'),
};
