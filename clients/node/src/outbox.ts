/** Makes calls one after another for code that does not wait, and keeps the first refusal. */
export class Outbox {
  /** Told of a refusal at once. */
  onRefusal?: () => void;

  #last: Promise<unknown> = Promise.resolve();
  #refusal?: { error: unknown };

  add(call: () => Promise<unknown>): void {
    this.#last = this.#last.then(call).catch((error: unknown) => {
      this.#refusal ??= { error };
      this.onRefusal?.();
    });
  }

  /** Waits for the calls so far, and throws the first refusal since the last flush. */
  async flush(): Promise<void> {
    await this.#last;
    const refusal = this.#refusal;
    this.#refusal = undefined;
    if (refusal) throw refusal.error;
  }
}
