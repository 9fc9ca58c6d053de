import { Connection, DEFAULT_TIMEOUT_MS } from './connection.js';
import type { ConnectOptions } from './connection.js';
import { CreateLoopRequestSchema, LoopService } from './generated/tickwise/v1/loop_service_pb.js';
import { OrderService } from './generated/tickwise/v1/order_service_pb.js';
import { Loop } from './loop.js';
import type { LoopOptions } from './loop.js';
import { startPrivateServer } from './private_server.js';
import type { PrivateServer } from './private_server.js';
import { parse, readingsOf, runRequest, searchFields } from './requests.js';
import type { RunOptions, SearchOptions, Subject } from './requests.js';
import { gatherExploration, gatherRun, onlyOrder, toJudgement } from './results.js';
import type { Exploration, Judgement, Run } from './results.js';

/** Connects to an address, or starts a private `tickwise serve` from PATH. */
export async function connect(target: string | ConnectOptions = {}): Promise<Client> {
  const options = typeof target === 'string' ? { address: target } : target;
  if (options.address !== undefined) return new Client(new Connection(options.address, options));
  const server = await startPrivateServer(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  return new Client(new Connection(server.address, options), server);
}

/** Made by `connect`. */
export class Client {
  readonly #connection: Connection;
  readonly #server?: PrivateServer;

  /** @internal */
  constructor(connection: Connection, server?: PrivateServer) {
    this.#connection = connection;
    this.#server = server;
  }

  async createLoop({ clock = 'virtual', ...options }: LoopOptions = {}): Promise<Loop> {
    const fields = { ...options, clock: `CLOCK_${clock.toUpperCase()}` };
    const request = parse(CreateLoopRequestSchema, fields);
    const { loop } = await this.#connection.call(LoopService.method.createLoop, request);
    return new Loop(this.#connection, loop?.id ?? '', true);
  }

  /** A loop that exists already, such as one whose client has vanished. */
  openLoop(id: string): Loop {
    return new Loop(this.#connection, id, false);
  }

  /** Runs a script or a program once, on virtual time. */
  async run(subject: Subject, options: RunOptions = {}): Promise<Run> {
    const request = runRequest(subject, options);
    return gatherRun(this.#connection.stream(OrderService.method.run, request));
  }

  /** Lists every order that a real runtime can print. */
  async explore(subject: Subject, options: SearchOptions = {}): Promise<Exploration> {
    const request = searchFields(subject, options);
    return gatherExploration(this.#connection.stream(OrderService.method.explore, request));
  }

  /** Judges whether a real runtime can print `observed`, which is text or its lines. */
  async check(
    subject: Subject,
    observed: string | string[],
    { exitCode, ...options }: SearchOptions & { exitCode?: number } = {},
  ): Promise<Judgement> {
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
    { exitCode = 0, ...options }: SearchOptions & { exitCode?: number } = {},
  ): Promise<string[]> {
    return onlyOrder(await this.explore(subject, options), exitCode);
  }

  async listProfiles(): Promise<{ name: string; description: string; isDefault: boolean }[]> {
    const { profiles } = await this.#connection.call(OrderService.method.listProfiles, {});
    return profiles.map(({ name, description, isDefault }) => ({ name, description, isDefault }));
  }

  async close(): Promise<void> {
    this.#connection.close();
    await this.#server?.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
