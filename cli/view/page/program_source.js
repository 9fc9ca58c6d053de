// A program's events have labels but no lines. So it is listed afresh as YAML, one operation to a
// line, and a callback is traced to the operations that name it.

/** @typedef {Record<string, any>} Operation As in program.proto. */

/** @type {Record<string, string>} */
const KIND_OF_ACTION = {
  set_timeout: 'timeout',
  set_interval: 'interval',
  set_immediate: 'immediate',
  next_tick: 'next_tick',
  queue_microtask: 'microtask',
  start_io: 'io',
  close_handle: 'close',
  on_before_exit: 'before_exit',
  on_exit: 'exit',
  on_uncaught_exception: 'uncaught_exception',
};

/**
 * @param {unknown} value
 * @returns {string}
 */
function toYaml(value) {
  if (typeof value === 'string' && /^[a-z]([\w -]*\w)?$/i.test(value)) return value;
  return value instanceof Object ? `{${fieldsToYaml(value)}}` : JSON.stringify(value);
}

/** @param {unknown} kind */
const shortKind = (kind) => String(kind).replace('IO_KIND_', '').toLowerCase();

/** @param {object} fields */
function fieldsToYaml(fields) {
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${toYaml(name === 'kind' ? shortKind(value) : value)}`)
    .join(', ');
}

/** @param {{main?: Operation[], callbacks?: {label: string, operations?: Operation[]}[]}} program */
function list({ main = [], callbacks = [] }) {
  const lines = ['main:'];
  /**
   * The owner is the label of the callback that holds the call, or null for the main script.
   * @type {{line: number, owner: string | null, kind: string, label: string}[]}
   */
  const calls = [];
  /** @type {(operations: Operation[], owner: string | null, indent: string) => void} */
  const add = (operations, owner, indent) => {
    for (const operation of operations) {
      const names = Object.keys(operation);
      lines.push(`${indent}- ${names.length > 1 ? toYaml(operation) : fieldsToYaml(operation)}`);
      const action = names.find((name) => name in KIND_OF_ACTION);
      if (!action) continue;
      const label = operation[action].callback ?? operation[action].log ?? '';
      calls.push({ line: lines.length, owner, kind: KIND_OF_ACTION[action], label });
    }
  };
  add(main, null, '  ');
  if (callbacks.length > 0) lines.push('callbacks:');
  for (const { label, operations = [] } of callbacks) {
    lines.push(`  - label: ${toYaml(label)}`, '    operations:');
    add(operations, label, '      ');
  }
  return { lines, calls };
}

/**
 * @param {string} name
 * @param {string} json
 * @returns {LocateSource}
 */
export function programSource(name, json) {
  const { lines, calls } = list(JSON.parse(json));
  /** @type {(owner: string | null, kind: string, label?: string) => string} */
  const key = (owner, kind, label = '') => JSON.stringify([owner, kind, label]);
  const byOwner = Map.groupBy(calls, (call) => key(call.owner, call.kind, call.label));

  /** @type {(callback: Callback, scheduler: Callback | undefined) => typeof calls} */
  const callsOf = ({ kind, label = '' }, scheduler) => {
    if (!scheduler) return calls.filter((call) => call.kind === kind && call.label === label);
    const owner = scheduler.kind === 'main' ? null : (scheduler.label ?? '');
    return byOwner.get(key(owner, kind, label)) ?? [];
  };
  return (events, step) => {
    const event = events[step - 1];
    const made = new Set(event.queued?.map((callback) => callsOf(callback, event)));
    return {
      name,
      lines,
      current: callsOf(event, events[event.scheduledBy - 1]).map((call) => call.line),
      scheduling: [...made].flat().map((call) => call.line),
    };
  };
}
