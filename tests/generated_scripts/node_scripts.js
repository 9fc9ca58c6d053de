// Makes a script for Node: a few uses of members, each in a callback of some kind. The members,
// their rules and the samples of arguments are those of engine/js/std_test/members. Every other
// script also has an odd use: a wrong argument, an unlisted member, a write, or reflection on an
// owner or on what a call gives.
'use strict';

const fs = require('node:fs');

const MEMBERS_TEST = '../../engine/js/std_test/members';
const { MEMBERS, clausesOfMember, parametersOf, textOf } = require(`${MEMBERS_TEST}/forms`);
const { ARGUMENTS, INSTANCES } = require(`${MEMBERS_TEST}/language_uses`);
const OWNERS = require(`${MEMBERS_TEST}/owners`);
const { linesOf } = require(`${MEMBERS_TEST}/recording`);
const { ORDINARY, PRIMITIVES } = require(`${MEMBERS_TEST}/values`);

/** The rules are read as for the newest Node, so that older ones meet what they lack. */
const NEWEST = Infinity;
const TRIAL = fs
  .readFileSync(require.resolve(`${MEMBERS_TEST}/trial`), 'utf8')
  .replace(/^\s*(\/\/|\/\*\*|module\.exports).*\n/gm, '');
const USE = `function use(makeOwner, act) {
  const go = (owner) => t.attempt(() => {
    const result = act(owner);
    if (result instanceof Promise) result.then(t.log, t.log);
    else t.log(result === owner || result);
    t.runNextSteps();
  });
  const owner = t.attempt(() => makeOwner(t));
  if (owner instanceof Promise) owner.then(go, t.log);
  else go(owner);
}
setTimeout(t.runLastSteps, 30);
setTimeout(() => process.exit(), 60).unref();
process.on('exit', () => t.attempt(t.cleanUp));
`;

/** Their results differ between runs, or they would end the script or flood its output. */
const LEFT_OUT =
  /^(process (exit|cwd|hrtime|uptime)|process\.hrtime|performance|os tmpdir|console time|import|\S+ mkdtemp)/;
/** The real ones act on the machine. They get no path but the trial's, and no unlisted call. */
const ACTS_OUTSIDE =
  /^(fs|FileHandle#|os|process|module|Module#|require|worker_threads|globalThis|perf)/;
/** Printing one of these would put the user's environment into a report. */
const PRIVATE = /^(env|global|globalThis|process|report)$/;
const SAFE_WRONG = [
  ...['undefined', 'null', 'true', '-1', '1.5', '{}', '[]', '() => {}', '{ flag: "r" }'],
  ...['{ encoding: "no" }', '{ withFileTypes: false, mode: 0o600 }', 't.file("new") + "\\0"'],
  ...['t.file("full") + "/"', 'Buffer.from(t.file("full"))'],
];
const VALUES = [...PRIMITIVES, ...ORDINARY];
const PLACES = [
  (code) => code,
  (code) => code,
  (code) => `process.nextTick(() => { ${code} });`,
  (code) => `Promise.resolve().then(() => { ${code} });`,
  (code) => `setImmediate(() => { ${code} });`,
  (code) => `setTimeout(() => { ${code} }, 1);`,
];
const REFLECTIONS = [
  'Object.keys(o)',
  'Object.getOwnPropertyNames(o)',
  'JSON.stringify(o)',
  'Object.keys({ ...o })',
  '{ const keys = []; for (const key in o) keys.push(key); return keys; }',
  'String(o)',
  'Object.prototype.toString.call(o)',
  'o.constructor.name',
  'Object.getPrototypeOf(o) === Object.prototype',
  'Object.isFrozen(o)',
  'console.log(o)',
  'structuredClone(o)',
];
const LOOKS_AT_RESULT = [
  ...REFLECTIONS,
  '[o.name, o.length, typeof o.prototype]',
  'Reflect.ownKeys(o).map(String)',
  'Object.getPrototypeOf(o) === null',
];
const QUESTIONS = [
  (key) => `typeof o[${key}]`,
  (key) => `${key} in o`,
  (key) => `o[${key}]`,
  (key) => `Object.prototype.hasOwnProperty.call(o, ${key})`,
  (key) => `[o[${key}].name, o[${key}].length, typeof o[${key}].prototype]`,
  (key) => `String(o[${key}])`,
  (key) => `console.log(o[${key}])`,
  (key) => `{ o[${key}] = 1; return o[${key}]; }`,
];

const keyText = (name) => JSON.stringify(name);
const made = (make) => `(${textOf(make)})(t)`;
const isNamed = (name) => name[0] !== '[';

/** By owner: each way to call a listed member. */
const CALLS = Object.keys(MEMBERS)
  .map((owner) =>
    Object.keys(MEMBERS[owner])
      .filter((name) => isNamed(name) && !LEFT_OUT.test(`${owner} ${name}`))
      .flatMap((name) =>
        clausesOfMember(owner, name, NEWEST).map((form) => ({ owner, name, form })),
      )
      .filter(({ form }) => /^(new )?\(/.test(form)),
  )
  .filter((calls) => calls.length > 0);

class Writer {
  /** @param {() => number} random */
  constructor(random) {
    this.random = random;
  }

  pick(choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /**
   * @param {boolean} isWrong
   * @param {string} [look] Looks into the result, or into the error, which is `o` to it.
   */
  listedCall(isWrong, look) {
    // Owners with few members come up more often than their share.
    const { owner, name, form } = this.pick(this.random() < 0.5 ? this.pick(CALLS) : CALLS.flat());
    const args = [];
    for (const { samples, isOptional } of parametersOf(form)) {
      if (isOptional && this.random() < 0.3) break;
      args.push(made(this.pick(samples)));
    }
    if (isWrong) {
      const wrong = ACTS_OUTSIDE.test(owner) ? this.pick(SAFE_WRONG) : made(this.pick(VALUES));
      args[Math.floor(this.random() * (args.length + 1))] = wrong;
    }
    const call = `${form[0] === 'n' ? 'new ' : ''}o[${keyText(name)}](${args.join(', ')})`;
    const looking = `{
  const look = (o) => ${look};
  let result;
  try { result = ${call}; } catch (error) { result = error; }
  if (result instanceof Promise) return result.then(look, look);
  return result !== o && Object(result) === result && look(result);
}`;
    return `use(${textOf(OWNERS[owner])}, (o) => ${look ? looking : call});`;
  }

  /** @param {number} depth */
  value(depth) {
    if (depth === 0 || this.random() < 0.4) return made(this.pick(VALUES));
    const items = Array.from({ length: 1 + this.random() * 4 }, () => this.value(depth - 1));
    return this.pick([
      `[${items}]`,
      `{ ${items.map((item, index) => `key${index}: ${item}`)} }`,
      `new Map([${items.map((item, index) => `[${index}, ${item}]`)}])`,
    ]);
  }

  print() {
    return `t.attempt(() => console.log(${this.value(2)}, ${this.value(1)}));`;
  }

  languageCall() {
    const kind = this.pick(Object.keys(INSTANCES));
    const isStatic = this.random() < 0.3;
    const methods = linesOf(isStatic ? `${kind} ` : `${kind.replace('Uint8', 'Typed')}# `);
    const { name } = this.pick(methods.filter((line) => isNamed(line.name))) ?? { name: 'name' };
    const args = Array.from({ length: this.random() * 3 }, () => made(this.pick(ARGUMENTS)));
    const owner = isStatic ? `() => ${kind}` : textOf(INSTANCES[kind]);
    return `use(${owner}, (o) => o[${keyText(name)}](${args.join(', ')}));`;
  }

  oddUse() {
    if (this.random() < 0.3) return this.listedCall(false, this.pick(LOOKS_AT_RESULT));
    const kind = this.random();
    if (kind < 0.4) return this.listedCall(true);
    const owner = this.pick(Object.keys(OWNERS));
    const names = linesOf(`${owner} `).filter(({ name }) => isNamed(name) && !PRIVATE.test(name));
    const member = this.pick(names);
    let act = this.pick(owner === 'process' ? REFLECTIONS.slice(0, 2) : REFLECTIONS);
    if (member && kind < 0.85) act = this.pick(QUESTIONS)(keyText(member.name));
    if (member && kind < 0.5 && !ACTS_OUTSIDE.test(owner))
      act = `o[${keyText(member.name)}](${made(this.pick(VALUES))})`;
    return `use(${textOf(OWNERS[owner])}, (o) => ${act});`;
  }

  ordinaryUse() {
    const kind = this.random();
    return kind < 0.7 ? this.listedCall(false) : kind < 0.85 ? this.print() : this.languageCall();
  }
}

/** @param {() => number} random From 0 up to 1. */
module.exports = function generate(random) {
  const writer = new Writer(random);
  const uses = Array.from({ length: 2 + random() * 2 }, () => writer.ordinaryUse());
  if (random() < 0.5) uses.push(writer.oddUse());
  const code = uses.map((each) => writer.pick(PLACES)(each)).join('\n');
  // A path that a script has removed is known to be absent.
  const folder = `/tmp/tickwise-generated-${Math.floor(random() * 1e9)}`;
  const clearing =
    code.includes('t.file') || code.includes('t.open')
      ? `require('fs').rmSync('${folder}', { recursive: true, force: true });\n`
      : '';
  return { script: `${TRIAL}const t = createTrial('${folder}');\n${USE}${clearing}${code}\n` };
};
