import type { Database } from "./database.ts";

/** One timer, set for the earliest stored wake, however many there are. */
export class WakeTimer {
  readonly #database: Database;
  readonly #longestSleepMs: number;
  #sweep: (() => Promise<void>) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #ringsAt = Infinity;

  /** `longestSleepMs` is how soon it notices a changed clock, or a wake that nobody told it of. */
  constructor(database: Database, longestSleepMs: number) {
    this.#database = database;
    this.#longestSleepMs = longestSleepMs;
  }

  /** `sweep` must never reject. */
  async start(sweep: () => Promise<void>): Promise<void> {
    this.#sweep = sweep;
    await this.#ring();
  }

  ringBy(at: number): void {
    const now = Date.now();
    if (!this.#sweep || (at >= this.#ringsAt && this.#ringsAt > now)) return;
    clearTimeout(this.#timer);
    this.#ringsAt = Math.min(at, this.#ringsAt, now + this.#longestSleepMs);
    this.#timer = setTimeout(() => void this.#ring(), Math.max(0, this.#ringsAt - now));
  }

  stop(): void {
    this.#sweep = undefined;
    clearTimeout(this.#timer);
  }

  async #ring(): Promise<void> {
    const now = Date.now();
    this.#ringsAt = Infinity;
    this.ringBy(now + this.#longestSleepMs);
    // If reading fails, so does the sweep, which reports it.
    const [next] = await this.#database
      .query<{ due: number | null }>("SELECT MIN(due) AS due FROM party_wakes WHERE due > ?", now)
      .catch(() => []);
    this.ringBy(next?.due ?? Infinity);
    await this.#sweep?.();
  }
}
