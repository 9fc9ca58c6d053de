// Each of these makes a test's function, for `test` or `it` of node:test, Jest, Vitest or Mocha.
// The globals are on the loop unless `globals` is false, and are restored however the test ends.
import { AssertionError } from 'node:assert';

import { connect } from './client.js';
import type { Client, LoopOptions, RunLoopOptions } from './client.js';
import type { ConnectOptions } from './connect_options.js';
import { misuse } from './errors.js';
import type { GlobalsOptions } from './globals/index.js';
import type { Loop } from './loop.js';
import { requireFunction, requireObject } from './options.js';
import type { LoopExploration } from './results.js';
import type { LoopSearchOptions } from './search.js';

/** Gets the loop, and then whatever the runner gives a test. */
export type LoopTest<V extends unknown[]> = (loop: Loop, ...values: V) => unknown;

export interface TestOptions {
  /** What `connect` is given. By default each test has a private server. */
  server?: string | ConnectOptions;
}

/** Fails the test that has the globals, and waits until it has given them back. */
let evict: (() => Promise<unknown>) | undefined;

function makeTest<V extends unknown[], Options extends TestOptions & GlobalsOptions>(
  body: LoopTest<V>,
  options: Options,
  run: (
    client: Client,
    body: (loop: Loop) => unknown,
    rest: Omit<Options, 'server'>,
  ) => Promise<void>,
): (...values: V) => Promise<void> {
  requireFunction(body, 'a test');
  requireObject(options);
  const { server, ...rest } = options;
  const globals = options.globals ?? true;
  return async (...values) => {
    const client = await connect(server);
    try {
      // A test that the runner has given up on would otherwise fail all those after it.
      if (globals) await evict?.();
      await new Promise((resolve, reject) => {
        if (globals) {
          evict = () => {
            reject(misuse('another test has taken the globals; such tests cannot run at once'));
            return client.close();
          };
        }
        const test = (loop: Loop) => body(loop, ...values);
        run(client, test, { ...rest, globals }).then(resolve, reject);
      });
    } finally {
      await client.close();
    }
  };
}

/** A test that moves time itself, with `loop.advance` and `loop.run`. */
export function withLoop<V extends unknown[]>(
  body: LoopTest<V>,
  options: LoopOptions & TestOptions = {},
): (...values: V) => Promise<void> {
  return makeTest(body, options, async (client, test, rest) => {
    const loop = await client.createLoop(rest);
    try {
      await test(loop);
      await loop.flush();
    } finally {
      await loop.delete();
    }
  });
}

/** A test that runs on the loop, so that whatever it awaits takes no real time. */
export function onLoop<V extends unknown[]>(
  body: LoopTest<V>,
  options: RunLoopOptions & TestOptions = {},
): (...values: V) => Promise<void> {
  return makeTest(body, options, (client, test, rest) => client.runLoop(test, rest));
}

/** As `onLoop`, under every schedule. With a `witness`, under that one alone. */
export function everySchedule<V extends unknown[]>(
  body: LoopTest<V>,
  options: LoopSearchOptions & TestOptions & { witness?: string } = {},
): (...values: V) => Promise<void> {
  return makeTest(body, options, async (client, test, { witness, ...rest }) => {
    if (witness === undefined) return requirePassed(await client.exploreLoop(test, rest));
    const { profile, globals, startDate } = rest;
    await client.runLoop(test, { witness, profile, globals, startDate });
  });
}

function requirePassed({ failures, complete, causes }: LoopExploration): void {
  if (failures.length > 0) {
    const [{ reason, witness, traceback }] = failures;
    const message = `the test fails ${reason}\nReplay it with { witness: '${witness}' }\n\n${traceback}`;
    throw new AssertionError({ message });
  }
  if (complete) return;
  throw new AssertionError({ message: `a failure cannot be ruled out: ${causes.join('; ')}` });
}
