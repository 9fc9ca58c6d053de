// Which phases and queues to draw. Those of a profile are drawn even when they are empty, and any
// others only if a trace has them.

/** @import { Trace } from '#page/trace.js' */

const NODE = {
  phases: ['main', 'timers', 'pending', 'poll', 'check', 'close'],
  queues: ['nextTick', 'microtasks', 'timers', 'I/O', 'immediates'],
};
const BROWSER = {
  phases: ['main', 'task', 'render'],
  queues: ['microtasks', 'timers', 'frames'],
};

/** @type {Record<string, string>} */
const QUEUE_OF_KIND = {
  next_tick: 'nextTick',
  microtask: 'microtasks',
  timeout: 'timers',
  interval: 'timers',
  io: 'I/O',
  immediate: 'immediates',
  message: 'messages',
  rejection: 'rejections',
  dom_event: 'events',
  animation_frame: 'frames',
};

/** @param {string} profile */
const layoutOf = (profile) => (profile === 'browser' ? BROWSER : NODE);

/** @param {string} kind */
export function queueOf(kind) {
  return QUEUE_OF_KIND[kind] ?? kind;
}

/** @param {Trace} trace */
export function phasesOf({ profile, phases }) {
  return [...new Set([...layoutOf(profile).phases, ...phases])];
}

/** @param {Trace} trace */
export function queuesOf({ profile, queuedKinds }) {
  return [...new Set([...layoutOf(profile).queues, ...[...queuedKinds].map(queueOf)])];
}
