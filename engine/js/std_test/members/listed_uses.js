// The uses of each listed member that probe.js compares: a reading, a call for each list of
// arguments, and a write for each sample.
'use strict';

const { MEMBERS, argumentLists, clausesOfMember, samplesOf } = require('./forms');
const OWNERS = require('./owners');
const { EXTRA_USES, REPLACED_USES, UNSTEADY_RESULT } = require('./special_uses');

/** The key that a list spells as `name`. */
function keyOf(name) {
  if (name.startsWith('[Symbol.')) return Symbol[name.slice('[Symbol.'.length, -1)];
  if (name === '[nodejs.dispose]' && Symbol.dispose) return Symbol.dispose;
  return name[0] === '[' ? Symbol.for(name.slice(1, -1)) : name;
}

/** Waits for the work of a timer or a port. */
const settle = () => new Promise((done) => setTimeout(() => setImmediate(setImmediate, done), 4));

function read(t, value, isSteady) {
  if (typeof value === 'function') t.log(value.name, value.length);
  else t.log(Object(value) !== value && isSteady ? value : typeof value);
}

/** Prints what a call gives, and then what that in turn does or gives. */
function follow(t, result, receiver, isSteady) {
  const log = (label) => (value) => t.log(label, isSteady ? value : typeof value);
  if (result === receiver) return t.log('itself');
  if (result instanceof Promise) return result.then(log('fulfilled'), (error) => t.log(error));
  if (Symbol.asyncIterator && Object(result) === result && result[Symbol.asyncIterator]) {
    t.last(() => void result.return());
    return result.next().then(log('first'), (error) => t.log(error));
  }
  return log('returned')(result);
}

function usesOf(owner, name, clauses) {
  const key = keyOf(name);
  const isSteady = !UNSTEADY_RESULT.test(`${owner} ${name}`);
  const usesPool = /^(fs|FileHandle#)/.test(owner);
  const waits = /^(Time|Imm|MessageP|AbortS|Sched|timers)/.test(owner);
  const uses = [(t, receiver) => read(t, receiver[key], isSteady)];
  if (owner === 'util.types') {
    const test = (t, types) =>
      t.log(
        samplesOf('ownValue')
          .map((make) => Number(types[key](make(t))))
          .join(''),
      );
    return [...uses, test];
  }
  for (const clause of clauses) {
    if (clause.startsWith('write: ')) {
      for (const make of samplesOf(clause.slice('write: '.length))) {
        uses.push((t, receiver) => {
          const before = receiver[key];
          receiver[key] = make(t);
          t.log(receiver[key]);
          if (!owner.endsWith('#')) receiver[key] = before;
          t.runNextSteps();
          return settle();
        });
      }
    }
    if (!/^(new )?\(/.test(clause)) continue;
    for (const makers of argumentLists(clause)) {
      uses.push((t, receiver) => {
        const args = makers.map((make) => make(t));
        const calledBack = new Promise(t.whenCalledBack);
        const result = clause[0] === 'n' ? new receiver[key](...args) : receiver[key](...args);
        const followed = follow(
          t,
          name === 'openSync' ? closed(result) : result,
          receiver,
          isSteady,
        );
        t.runNextSteps();
        if (usesPool) return clause.includes('callback') ? calledBack : followed;
        return waits || /^set|^clear|^queue/.test(name) ? settle() : undefined;
      });
    }
  }
  return uses;
}

const closed = (fd) => (require('fs').closeSync(fd), typeof fd);

/** Gives `[member, () => uses]`. A use takes `t`, and may give a promise. */
function listedUses(major, isChosen) {
  const found = [];
  for (const owner of Object.keys(MEMBERS).filter((each) => isChosen(each))) {
    for (const name of Object.keys(MEMBERS[owner]).filter((each) => isChosen(owner, each))) {
      const member = `${owner} ${name}`;
      const clauses = clausesOfMember(owner, name, major);
      const onFreshOwner = (use) => (t) =>
        new Promise((resolve) => resolve([OWNERS[owner](t)]))
          .then(([made]) => (made instanceof Promise ? made.then((value) => [value]) : [made]))
          .catch(() => [])
          .then(([receiver]) => {
            const isThere = receiver && (clauses.includes('unrecorded') || keyOf(name) in receiver);
            return isThere ? use(t, receiver) : t.log('absent');
          });
      const own = () => [...usesOf(owner, name, clauses), ...(EXTRA_USES[member] || [])];
      if (clauses.length > 0)
        found.push([member, () => REPLACED_USES[member] || own().map(onFreshOwner)]);
    }
  }
  return found;
}

module.exports = { keyOf, listedUses };
