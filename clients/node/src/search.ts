// The client's half of ExploreLoop: runs a scenario afresh for each path that the server tries.
import { inspect } from 'node:util';

import { create } from '@bufbuild/protobuf';

import type { Connection } from './connection.js';
import { TickwiseError, messageOf } from './errors.js';
import { EndReason } from './generated/tickwise/v1/event_pb.js';
import * as loops from './generated/tickwise/v1/loop_service_pb.js';
import { OrderSchema } from './generated/tickwise/v1/order_service_pb.js';
import type { Globals, GlobalsOptions } from './globals/index.js';
import { invoke } from './invoke.js';
import { Loop } from './loop.js';
import { searchSettings } from './requests.js';
import type { SearchOptions } from './requests.js';
import { toExploration, toOrder } from './results.js';
import type { Advance, LoopExploration, LoopOrder } from './results.js';
import { ScenarioRun } from './scenario.js';
import type { Scenario } from './scenario.js';
import { LoopState } from './state.js';

export type LoopSearchOptions = SearchOptions & GlobalsOptions;

function toLoopOrder({ order, error, traceback }: loops.ScenarioOrder): LoopOrder {
  const plain = toOrder(order ?? create(OrderSchema));
  const failure = error === undefined ? undefined : { file: '', line: 0, message: error };
  return { ...plain, error: failure, traceback };
}

/** One run of the scenario. */
class Path {
  readonly state: LoopState;
  readonly loop: Loop;
  readonly run: ScenarioRun;

  constructor(profile: string, timeoutMs: number, globals?: Globals) {
    this.state = new LoopState(true, timeoutMs);
    this.state.profile = profile;
    this.state.advances = 1;
    this.loop = new Loop(this.state);
    this.run = new ScenarioRun(this.loop, this.state);
    globals?.give(this.loop);
    this.loop.onEnd = () => globals?.give(undefined);
  }

  async finish({ result, lines }: loops.ScenarioEnd): Promise<loops.CallbackResult> {
    const { state } = this;
    if (result?.reason === EndReason.FINISHED) state.checkUnfinishedTasks();
    state.advances = 0;
    this.loop.end();
    const exitCode = result?.exitCode;
    const advance: Advance = { reason: 'ended', timeMs: NaN, exitCode, events: [], lines };
    const fatal = result?.reason === EndReason.FATAL_ERROR && state.thrown;
    try {
      await this.run.finish(fatal ? Promise.reject(fatal.error) : Promise.resolve(advance));
      return create(loops.CallbackResultSchema);
    } catch (error) {
      state.throwFault();
      const traceback = (Object(error) as Partial<Error>).stack ?? inspect(error);
      return create(loops.CallbackResultSchema, { error: messageOf(error), traceback });
    }
  }
}

/** Call it off the loop. */
export async function searchScenario(
  connection: Connection,
  scenario: Scenario,
  options: SearchOptions,
  globals?: Globals,
): Promise<LoopExploration> {
  const search = searchSettings(options);
  const orders: LoopOrder[] = [];
  let path: Path | undefined;

  function answer({ step }: loops.ScenarioStep): Promise<loops.CallbackResult> {
    path?.state.throwFault();
    if (step.case === 'start') {
      path?.loop.end();
      path = new Path(search.profile ?? '', connection.timeoutMs, globals);
      return path.run.start(scenario);
    }
    if (path && step.case === 'invocation') return invoke(path.state, step.value);
    if (path && step.case === 'end') return path.finish(step.value);
    throw new TickwiseError('the server sent a step that this client does not know', 'INTERNAL');
  }

  try {
    const stream = connection.converse(loops.LoopService.method.exploreLoop, { search });
    for await (const { steps, result, ...response } of stream.responses) {
      orders.push(...response.orders.map(toLoopOrder));
      path?.state.throwFault();
      if (result) {
        return { ...toExploration(orders, result), failures: orders.filter(({ error }) => error) };
      }
      const results = [];
      for (const step of steps) results.push(await answer(step));
      if (results.length > 0) stream.send({ results });
    }
    throw new TickwiseError('the stream ended before the search did', 'INTERNAL');
  } finally {
    path?.loop.end();
  }
}
