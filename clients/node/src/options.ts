import { inspect } from 'node:util';

/** Refuses what destructuring would swallow, such as `createLoop('node10')`. */
export function requireObject(options: unknown): void {
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return;
  throw new TypeError(`options must be an object, not ${inspect(options)}`);
}

/** Refuses a misspelt option. */
export function requireKnown<T extends object>(options: T, known: (keyof T & string)[]): void {
  requireObject(options);
  const unknown = Object.keys(options).find((key) => !(known as string[]).includes(key));
  if (unknown === undefined) return;
  throw new TypeError(`unknown option "${unknown}"; the options are ${known.join(', ')}`);
}

export function requireFunction(value: unknown, role = 'a callback'): void {
  if (typeof value === 'function') return;
  throw new TypeError(`${role} must be a function, not ${inspect(value)}`);
}
