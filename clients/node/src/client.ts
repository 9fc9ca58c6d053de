import { withEnvironment } from './connect_options.js';
import type { ConnectOptions } from './connect_options.js';
import { Connection, DEFAULT_TIMEOUT_MS } from './connection.js';
import {
  CreateLoopRequestSchema,
  GoalSchema,
  LoopService,
} from './generated/tickwise/v1/loop_service_pb.js';
import { OrderService } from './generated/tickwise/v1/order_service_pb.js';
import { takeGlobals } from './globals/index.js';
import type { Globals, GlobalsOptions } from './globals/index.js';
import { HostedLoop } from './hosted.js';
import { Loop } from './loop.js';
import { requireFunction, requireKnown, requireObject } from './options.js';
import { startPrivateServer } from './private_server.js';
import type { PrivateServer } from './private_server.js';
import { offTheLoop } from './real.js';
import { parse, readingsOf, runRequest, searchFields } from './requests.js';
import type { RunOptions, SearchOptions, Subject } from './requests.js';
import { gatherExploration, gatherRun, onlyOrder, toJudgement, toProof } from './results.js';
import type { Exploration, Judgement, LoopExploration, Proof, Run } from './results.js';
import { ScenarioRun } from './scenario.js';
import type { Scenario } from './scenario.js';
import { searchScenario } from './search.js';
import type { LoopSearchOptions } from './search.js';
import { LoopState } from './state.js';
import { throwOperation } from './turn.js';

export interface LoopOptions extends GlobalsOptions {
  profile?: string;
  /** A wall-clock loop starts at once and runs by itself. */
  clock?: 'virtual' | 'wall';
  /** Picks a random legal schedule. */
  seed?: number;
  /** Replays an order of `exploreLoop`. */
  witness?: string;
}

export interface RunLoopOptions extends Omit<LoopOptions, 'clock'> {
  /** Stops an endless loop. 100,000 by default. */
  maxCallbacks?: number;
}

/** Connects to an address or to TICKWISE_SERVER, or else starts a private `tickwise serve`. */
export async function connect(target: string | ConnectOptions = {}): Promise<Client> {
  const given = typeof target === 'string' ? { address: target } : target;
  requireKnown(given, [
    'address',
    'timeoutMs',
    'token',
    'tls',
    'caFile',
    'certificateFile',
    'keyFile',
  ]);
  const options = withEnvironment(given);
  if (options.address !== undefined) return new Client(new Connection(options.address, options));
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const server = await offTheLoop(() => startPrivateServer(timeoutMs));
  return new Client(new Connection(server.address, options), server);
}

/** Made by `connect`. */
export class Client {
  readonly #connection: Connection;
  readonly #server?: PrivateServer;
  #globals?: Globals;

  /** @internal */
  constructor(connection: Connection, server?: PrivateServer) {
    this.#connection = connection;
    this.#server = server;
  }

  async createLoop(options: LoopOptions = {}): Promise<Loop> {
    return (await this.#createLoop(options)).loop;
  }

  /** A loop that exists already, such as one whose client has vanished. */
  openLoop(id: string): Loop {
    const state = new LoopState(false, this.#connection.timeoutMs);
    return new Loop(state, new HostedLoop(this.#connection, id, state));
  }

  /** Runs a scenario once on a new loop, to its end. Rejects with whatever fails it. */
  async runLoop(scenario: Scenario, options: RunLoopOptions = {}): Promise<void> {
    requireFunction(scenario, 'a scenario');
    requireKnown(options, ['profile', 'seed', 'witness', 'globals', 'startDate', 'maxCallbacks']);
    const { maxCallbacks, ...rest } = options;
    const goal = parse(GoalSchema, { maxCallbacks, finish: true });
    const { loop, state, hosted } = await this.#createLoop(rest);
    try {
      const run = new ScenarioRun(loop, state);
      const { operations, callbacks, error } = await run.start(scenario);
      if (error !== undefined) operations.push(throwOperation(error));
      hosted.schedule(operations, callbacks);
      state.advances++;
      await run.finish(loop.runTo(goal).finally(() => state.advances--));
    } finally {
      await loop.delete();
    }
  }

  /** Lists every order of a scenario, which is run afresh on a new loop for each path. */
  async exploreLoop(scenario: Scenario, options: LoopSearchOptions = {}): Promise<LoopExploration> {
    requireFunction(scenario, 'a scenario');
    requireObject(options);
    const { globals: wanted, startDate, ...limits } = options;
    const globals = this.#takeGlobals({ globals: wanted, startDate });
    try {
      return await offTheLoop(() => searchScenario(this.#connection, scenario, limits, globals));
    } finally {
      globals?.release();
    }
  }

  /** Runs a script or a program once, on virtual time. */
  async run(subject: Subject, options: RunOptions = {}): Promise<Run> {
    const request = runRequest(subject, options);
    return gatherRun(this.#connection.stream(OrderService.method.run, request));
  }

  /** Lists every order that a real runtime can print. */
  async explore(subject: Subject, options: SearchOptions = {}): Promise<Exploration> {
    requireObject(options);
    const request = searchFields(subject, options);
    return gatherExploration(this.#connection.stream(OrderService.method.explore, request));
  }

  /** Judges whether a real runtime can print `observed`, which is text or its lines. */
  async check(
    subject: Subject,
    observed: string | string[],
    given: SearchOptions & { exitCode?: number } = {},
  ): Promise<Judgement> {
    requireObject(given);
    const { exitCode, ...options } = given;
    const judgements: Judgement[] = [];
    for (const lines of readingsOf(observed)) {
      const request = { ...searchFields(subject, options), observed: { lines, exitCode } };
      judgements.push(toJudgement(await this.#connection.call(OrderService.method.check, request)));
    }
    const first = (verdict: string) => judgements.find((each) => each.verdict === verdict);
    return first('possible') ?? first('unknown') ?? judgements[0];
  }

  /** Gives the lines of the only possible order, or rejects with an AssertionError listing all. */
  async assertSingleOrder(
    subject: Subject,
    given: SearchOptions & { exitCode?: number } = {},
  ): Promise<string[]> {
    requireObject(given);
    const { exitCode = 0, ...options } = given;
    return onlyOrder(await this.explore(subject, options), exitCode);
  }

  /** Judges whether any timing fails a script, or each test of a file for node:test or Mocha. */
  async prove(
    subject: Subject,
    given: SearchOptions & { mochaTimeoutMs?: number } = {},
  ): Promise<Proof> {
    requireObject(given);
    const { mochaTimeoutMs, ...options } = given;
    const request = { ...searchFields(subject, options), mochaTimeoutMs };
    return toProof(await this.#connection.call(OrderService.method.prove, request));
  }

  async listProfiles(): Promise<{ name: string; description: string; isDefault: boolean }[]> {
    const { profiles } = await this.#connection.call(OrderService.method.listProfiles, {});
    return profiles.map(({ name, description, isDefault }) => ({ name, description, isDefault }));
  }

  async close(): Promise<void> {
    this.#globals?.release();
    this.#connection.close();
    await this.#server?.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #takeGlobals(options: GlobalsOptions): Globals | undefined {
    const globals = takeGlobals(options);
    this.#globals = globals ?? this.#globals;
    return globals;
  }

  async #createLoop(options: LoopOptions) {
    requireKnown(options, ['profile', 'clock', 'seed', 'witness', 'globals', 'startDate']);
    const { profile, seed, witness, clock = 'virtual' } = options;
    if (seed !== undefined && witness !== undefined) {
      throw new TypeError('give a seed or a witness, not both');
    }
    const fields = { profile, seed, witness, clock: `CLOCK_${clock.toUpperCase()}` };
    const request = parse(CreateLoopRequestSchema, fields);
    const globals = this.#takeGlobals(options);
    const created = await this.#connection
      .call(LoopService.method.createLoop, request)
      .catch((error: unknown) => {
        globals?.release();
        throw error;
      });
    const state = new LoopState(true, this.#connection.timeoutMs);
    state.profile = created.loop?.profile ?? '';
    state.clock.isWall = clock === 'wall';
    const hosted = new HostedLoop(this.#connection, created.loop?.id ?? '', state);
    const loop = new Loop(state, hosted);
    if (globals) {
      globals.give(loop);
      loop.onEnd = globals.release;
    }
    return { loop, state, hosted };
  }
}
