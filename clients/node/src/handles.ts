// What scheduling calls return. They have the methods of Node's own Timeout and Immediate.

export interface Immediate {
  cancel(): void;
  /** Keeps the loop alive while this waits, as at first. */
  ref(): this;
  /** Lets the loop end while this waits. */
  unref(): this;
  hasRef(): boolean;
}

export interface Timer extends Immediate {
  /** Restarts the timer from now, even if it has fired. */
  refresh(): this;
}

export interface Io {
  /** Finishes I/O that was started with `completedByClient`. The next poll reports it. */
  complete(): void;
}

/** What a handle needs of its loop. */
export interface Controls {
  cancel(): void;
  setRef(refed: boolean): void;
}

// The methods are bound, so that `setTimeout(timer.refresh, 60)` works.
export class ImmediateHandle implements Immediate {
  /** Makes Node's own clearImmediate leave this alone. */
  readonly _destroyed = true;
  protected isCancelled = false;
  readonly #controls: Controls;
  #refed = true;

  constructor(controls: Controls) {
    this.#controls = controls;
  }

  readonly cancel = (): void => {
    this.isCancelled = true;
    this.#controls.cancel();
  };

  readonly ref = (): this => this.#setRef(true);
  readonly unref = (): this => this.#setRef(false);
  readonly hasRef = (): boolean => this.#refed;

  [Symbol.dispose](): void {
    this.cancel();
  }

  #setRef(refed: boolean): this {
    this.#refed = refed;
    this.#controls.setRef(refed);
    return this;
  }
}

export class TimerHandle extends ImmediateHandle implements Timer {
  readonly #restart: () => void;

  constructor(controls: Controls, restart: () => void) {
    super(controls);
    this.#restart = restart;
  }

  readonly refresh = (): this => {
    if (!this.isCancelled) this.#restart();
    return this;
  };

  close(): this {
    this.cancel();
    return this;
  }
}
