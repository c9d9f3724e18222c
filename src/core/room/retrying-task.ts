import { backOff } from "../../base/back-off.ts";

const waitMs = backOff(1_000, 15_000);

/** Work that runs beside a room's steps, one attempt at a time, and waits longer after each failure. */
export class RetryingTask {
  /** The attempt that is under way, or has ended since the last `letGo`. It never rejects. */
  running: Promise<void> | undefined;
  readonly #onFailure: (error: unknown) => void;
  readonly #onEnd: () => void;
  #hasEnded = false;
  #retryAt = 0;
  #retries = 0;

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
        () => void (this.#retries = 0),
        (error: unknown) => {
          this.#retryAt = Date.now() + waitMs(this.#retries++);
          this.#onFailure(error);
        },
      )
      .finally(() => {
        this.#hasEnded = true;
        this.#onEnd();
      });
    return undefined;
  }

  /** Call it before the room is read, so that the next attempt starts from all that the last one logged. */
  letGo(): void {
    if (this.#hasEnded) [this.running, this.#hasEnded] = [undefined, false];
  }
}
