// Uses of listed members that their rules alone do not suggest.
'use strict';

/** Only the type of these results is the same in each run. */
const UNSTEADY_RESULT = new RegExp(
  `^(process (cwd|hrtime|uptime)|process.hrtime bigint|performance now|os tmpdir|Event# timeStamp|${'Module# (filename|id|path|loaded)|FileHandle# fd'})$`,
);

const later = () => new Promise((done) => setTimeout(done, 2));

/** Uses with a call to the console, whose output differs in each run, sent nowhere. */
const silently = (use) => [
  (t) => {
    const { log } = console;
    console.log = (...args) => t.log(args.length > 0);
    try {
      console.time('a');
      if (console.timeLog) t.log(use());
    } finally {
      console.log = log;
    }
  },
];

const importMeta = (use) => [
  (t) => {
    if (t.major < 12) return t.log('absent');
    return require('./import_meta').then(({ meta }) => t.log(use(meta)));
  },
];
const lastPart = (path) => path && path.split('/').pop();

const inFolder = (make) => (t) => {
  const fs = require('fs');
  const check = (path) => (t.log(path.length - t.file('new').length), fs.rmdirSync(path));
  return Promise.resolve(make(fs, t.file('new'))).then((path) => path && check(path));
};

/** In the place of all that the rule suggests. */
const REPLACED_USES = {
  'console time': silently(() => console.timeEnd('a')),
  'console timeEnd': silently(() => console.timeEnd('a')),
  'console timeLog': silently(() => [console.timeLog('a', 1), console.timeEnd('a')]),
  'console group': [() => (console.group('a', 1), console.log('b\nc'), console.groupEnd())],
  'console groupCollapsed': [() => (console.groupCollapsed(), console.log({}), console.groupEnd())],
  'console count': [() => (console.count(), console.count('a'), console.count('default'))],
  'console countReset': [() => (console.count('r'), console.countReset('r'), console.count('r'))],
  'fs mkdtempSync': [inFolder((fs, prefix) => fs.mkdtempSync(prefix))],
  'fs mkdtemp': [inFolder((fs, prefix) => require('util').promisify(fs.mkdtemp)(prefix))],
  'fs.promises mkdtemp': [inFolder((fs, prefix) => fs.promises && fs.promises.mkdtemp(prefix))],
  'fs open': ['r', 'w', 'wx', 'a+'].map((flags) => (t) => {
    const fs = require('fs');
    return new Promise((done) => {
      fs.open(t.file('full'), flags, (error, fd) => done(t.log(error, fd && fs.closeSync(fd))));
    });
  }),
  'fs.promises open': ['r', 'w', 'wx', 'a+'].map((flags) => (t) => {
    const { promises } = require('fs');
    return promises && promises.open(t.file('full'), flags).then((file) => file.close(), t.log);
  }),
  'import.meta dirname': importMeta((meta) => typeof meta.dirname),
  'import.meta filename': importMeta((meta) => lastPart(meta.filename)),
  'import.meta main': importMeta((meta) => meta.main),
  'import.meta resolve': importMeta(
    (meta) => meta.resolve && lastPart(meta.resolve('./values.js')),
  ),
  'import.meta url': importMeta((meta) => lastPart(meta.url)),
  'Module# require': [(t) => t.log(module.require('fs') === require('fs'))],
  'EventEmitter setMaxListeners': [
    (t) => {
      const EventEmitter = require('events');
      const emitter = new EventEmitter();
      if (EventEmitter.setMaxListeners) t.log(EventEmitter.setMaxListeners(3, emitter));
      t.log(emitter.getMaxListeners());
    },
  ],
  // probe.js runs this one last.
  'process exit': [
    (t) => {
      process.on('exit', (code) => t.log(code, process.exitCode, process._exiting));
      process.nextTick(t.log, 'never');
      process.exit(0);
    },
  ],
};

const replaceOnConsole = (t, console) => {
  const { log } = console;
  console.log = t.shared;
  console.info('not through log');
  console.count('through log');
  console.log = log;
};
const listenToProcess = (method) => (t, process) => {
  process.removeAllListeners('own').on('own', t.shared)[method]('own', t.callback('second'));
  t.log(process.emit('own', 1), process.removeAllListeners('own').emit('own'));
};

/** Besides those that the rule suggests. Each gets `t` and the owner. */
const EXTRA_USES = {
  'console log': [replaceOnConsole],
  'process addListener': [listenToProcess('addListener')],
  'process on': [listenToProcess('on')],
  'process prependListener': [listenToProcess('prependListener')],
  'process argv': [(t, { argv }) => t.log(argv.length > 2, lastPart(argv[1]))],
  'process emitWarning': [
    (t, process) => {
      process.once('warning', (warning) => t.log(warning, warning.detail));
      process.emitWarning('text', { type: 'Own', code: 'W1', detail: 'more' });
      return later();
    },
  ],
  'process env': [(t, { env }) => ((env.OWN = 1), t.log(env.OWN, delete env.OWN))],
  'Module# children': [(t, { children }) => t.log(Array.isArray(children))],
  'Module# parent': [(t, { parent }) => t.log(parent === null)],
  'require cache': [(t, { cache }) => t.log(cache[__filename] === module)],
  'require main': [(t, { main }) => t.log(main.id, main.parent, lastPart(main.filename))],
  'module createRequire': [(t, { createRequire }) => t.log(createRequire(__filename)('os').EOL)],
  'EventEmitter# _events': [(t, emitter) => t.log(emitter._events)],
  'MessageEvent# data': [(t, event) => t.log(event.data, event.ports, event.type)],
  'Timeout# [Symbol.toPrimitive]': [(t, timer) => (clearTimeout(+timer), later())],
  'setTimeout [nodejs.util.promisify.custom]': [
    (t, setTimeout) => require('util').promisify(setTimeout)(1, 'value').then(t.log),
  ],
  'util callbackify': [
    (t, util) => (util.callbackify(async (n) => n + 1)(1, t.shared), later()),
    (t, util) => (util.callbackify(() => Promise.reject(new Error('no')))(t.shared), later()),
  ],
  'util deprecate': [(t, util) => t.log(util.deprecate((n) => n + 1, 'old')(1))],
  'util debuglog': [(t, util) => t.log(util.debuglog('app')('text'))],
  'util inherits': [
    (t, util) => {
      function Child() {}
      util.inherits(Child, Map);
      t.log(Child.super_ === Map, new Child() instanceof Map);
    },
  ],
  'util promisify': [
    (t, util) =>
      util
        .promisify((n, done) => done(null, n, 2))(1)
        .then(t.log),
    (t, util) =>
      util
        .promisify((done) => done(new Error('no')))()
        .catch(t.log),
  ],
};

module.exports = { EXTRA_USES, REPLACED_USES, UNSTEADY_RESULT };
