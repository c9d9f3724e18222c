const FIRST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 15_000;

/** Work that runs beside a room's steps, one go at a time, and waits longer after each failure. */
export class RetryingTask {
  /** The go that is under way. It never rejects. */
  running: Promise<void> | undefined;
  readonly #onFailure: (error: unknown) => void;
  readonly #onEnd: () => void;
  #retryAt = 0;
  #wait = FIRST_WAIT_MS;

  constructor(onFailure: (error: unknown) => void, onEnd: () => void) {
    this.#onFailure = onFailure;
    this.#onEnd = onEnd;
  }

  /** Starts the work unless it is under way. If it has to wait, gives the time at which to ask again. */
  attempt(work: () => Promise<void>): number | undefined {
    if (this.running) return undefined;
    if (this.#retryAt > Date.now()) return this.#retryAt;
    this.running = work()
      .then(
        () => void (this.#wait = FIRST_WAIT_MS),
        (error: unknown) => {
          this.#retryAt = Date.now() + this.#wait;
          this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
          this.#onFailure(error);
        },
      )
      .finally(() => {
        this.running = undefined;
        this.#onEnd();
      });
    return undefined;
  }
}
