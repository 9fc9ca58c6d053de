// Seeded random async programs, for both clients' tests. Run, it prints them as JSON, each with the
// order that this Node gives it. A program waits either for immediates or for 1 ms timers, so it
// has one order however busy the machine is.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const LEAVES = ['log', 'log', 'wait', 'awaitSettled'];
const WITH_BODY = ['tick', 'microtask', 'later', 'spawn', 'awaitSpawn', 'catch'];
const WITH_BODIES = ['race', 'all'];

export function generate(count) {
  let state = 17;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  let lines;
  function body(depth) {
    return Array.from({ length: 2 + below(2) }, () => {
      const kinds = depth > 0 ? [...LEAVES, ...WITH_BODY, ...WITH_BODIES] : LEAVES;
      const kind = kinds[below(kinds.length)];
      const count = WITH_BODIES.includes(kind) ? 2 : Number(WITH_BODY.includes(kind));
      const bodies = Array.from({ length: count }, () => body(depth - 1));
      return { kind, line: `${kind} ${++lines}`, bodies };
    });
  }
  return Array.from({ length: count }, (_, index) => {
    lines = 0;
    return { waitsFor: index % 2 ? 'timer' : 'immediate', main: [...body(2), ...body(2)] };
  });
}

export const NODE = {
  nextTick: (callback) => process.nextTick(callback),
  queueMicrotask: (callback) => queueMicrotask(callback),
  setImmediate: (callback) => setImmediate(callback),
  setTimeout: (callback, delay) => setTimeout(callback, delay),
  sleep: (delay) => sleep(delay),
  spawn: (work) => work(),
  race: (promises) => Promise.race(promises),
};

/** Each step prints its line when it is over. `api` is NODE or a loop. */
export function start({ waitsFor, main }, api, log) {
  const later = (callback) =>
    waitsFor === 'timer' ? api.setTimeout(callback, 1) : api.setImmediate(callback);
  const wait = () => (waitsFor === 'timer' ? api.sleep(1) : new Promise(later));
  const spawn = (steps, fails) => api.spawn(() => play(steps, fails));

  // A body without an await touches no promise, as the callbacks of older programs do not.
  function begin(steps) {
    const isPlain = steps.every(({ kind }) => ['log', 'tick', 'microtask', 'later'].includes(kind));
    return isPlain ? () => steps.forEach(perform) : () => play(steps);
  }

  function perform({ kind, line, bodies: [first] }) {
    if (kind === 'tick') api.nextTick(begin(first));
    if (kind === 'microtask') api.queueMicrotask(begin(first));
    if (kind === 'later') later(begin(first));
    if (kind === 'spawn') spawn(first);
    log(line);
  }

  async function play(steps, fails = false) {
    for (const step of steps) {
      const { kind, bodies } = step;
      if (kind === 'wait') await wait();
      if (kind === 'awaitSettled') await null;
      if (kind === 'awaitSpawn') await spawn(bodies[0]);
      if (kind === 'race') await api.race(bodies.map((each) => spawn(each)));
      if (kind === 'all') await Promise.all(bodies.map((each) => spawn(each)));
      try {
        if (kind === 'catch') await spawn(bodies[0], true);
      } catch {
        log('caught');
      }
      perform(step);
    }
    if (fails) throw new Error('as planned');
  }

  spawn(main);
}

function countLines(steps) {
  const own = steps.map(({ kind }) => (kind === 'catch' ? 2 : 1));
  const nested = steps.flatMap(({ bodies }) => bodies.map(countLines));
  return [...own, ...nested].reduce((sum, count) => sum + count);
}

/** @param isInMicrotask Starts as code after an `await` does, and not as a main script. */
export async function realOrder(program, isInMicrotask = false) {
  const lines = [];
  const total = countLines(program.main);
  await nextTurn();
  await new Promise((resolve) => {
    const begin = () => start(program, NODE, (line) => lines.push(line) === total && resolve());
    if (isInMicrotask) begin();
    else setImmediate(begin);
  });
  return lines;
}

if (process.argv[1] === import.meta.filename) {
  const programs = generate(Number(process.argv[2]));
  for (const program of programs) program.lines = await realOrder(program);
  console.log(JSON.stringify(programs));
}
