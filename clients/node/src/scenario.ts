import { CallbackKind } from './generated/tickwise/v1/event_pb.js';
import type { CallbackResult } from './generated/tickwise/v1/loop_service_pb.js';
import type { Loop } from './loop.js';
import type { Advance } from './results.js';
import { awaitedSomethingReal } from './state.js';
import type { LoopState } from './state.js';
import { EXIT, Turn } from './turn.js';

/** The main script of a new loop. It may be async, and may `await loop.run()` before its checks. */
export type Scenario = (loop: Loop) => unknown;

/** One run of a scenario, in a search or on a hosted loop. */
export class ScenarioRun {
  readonly #loop: Loop;
  readonly #state: LoopState;
  /** Given if the scenario waits for the loop's end, which it then judges itself. */
  #join?: (ending: Promise<Advance>) => void;
  #joined?: Promise<Advance>;
  #returned?: Promise<unknown>;
  #hasSettled = false;

  constructor(loop: Loop, state: LoopState) {
    this.#loop = loop;
    this.#state = state;
    loop.becomeScenario(() => (this.#joined ??= new Promise((resolve) => (this.#join = resolve))));
  }

  /** Runs the main script. */
  start(scenario: Scenario): Promise<CallbackResult> {
    return new Turn(this.#state, CallbackKind.MAIN, 'the scenario').run(() => {
      this.#hasSettled = true;
      const returned = scenario(this.#loop) as PromiseLike<unknown> | undefined;
      if (typeof returned?.then !== 'function') return;
      this.#hasSettled = false;
      this.#returned = Promise.resolve(returned).then(
        () => this.#settle(),
        (error: unknown) => {
          this.#settle();
          if (error !== EXIT) throw error;
        },
      );
      this.#returned.catch((error: unknown) => {
        // Left unhandled, it ends the loop as it would end a process.
        if (this.#state.running) throw error;
      });
    });
  }

  /**
   * Rejects if the run fails, and sets the loop's fault if it could not be judged.
   * @param ending What `loop.run()` gives.
   */
  async finish(ending: Promise<Advance>): Promise<void> {
    await Promise.allSettled([ending]);
    const state = this.#state;
    state.throwFault();
    if (this.#join && !this.#hasSettled) {
      this.#join(ending);
      await this.#returned;
      return;
    }
    await ending;
    if (this.#hasSettled) return void (await this.#returned);
    if (state.startedRealWork) throw (state.fault = awaitedSomethingReal('the scenario'));
    throw new Error('the loop ended before the scenario did: nothing settled what it awaits');
  }

  #settle(): void {
    this.#hasSettled = true;
    if (!this.#join) this.#state.checkOutsideWork('the scenario');
  }
}
