import { real } from './real.js';

// Code that reads the clock this often without yielding is in a busy-wait, which must end.
const READS_BEFORE_SPIN = 10_000;
const READS_PER_SPUN_MS = 1000;

/** A loop's time as its client knows it, which needs no round trip. */
export class Clock {
  /** Since the server last told the time. A search varies only the times that were read. */
  wasRead = false;
  isWall = false;

  #toldMs = 0;
  #toldAt = real.now();
  #busyMs = 0;
  #shownMs = 0;
  #reads = 0;

  set(timeMs: number): void {
    this.#toldMs = timeMs;
    this.#toldAt = real.now();
    this.#busyMs = this.#reads = 0;
    this.wasRead = false;
  }

  addBusy(durationMs: number): void {
    if (durationMs > 0 && Number.isFinite(durationMs)) this.#busyMs += durationMs;
  }

  /** Whether the reading that follows should take a millisecond. */
  isSpinning(): boolean {
    const reads = ++this.#reads;
    return !this.isWall && reads > READS_BEFORE_SPIN && reads % READS_PER_SPUN_MS === 0;
  }

  read(): number {
    this.wasRead = true;
    const passedMs = this.isWall ? real.now() - this.#toldAt : this.#busyMs;
    // The server tells whole milliseconds, which can be less than an earlier reading.
    return (this.#shownMs = Math.max(this.#shownMs, this.#toldMs + passedMs));
  }
}
