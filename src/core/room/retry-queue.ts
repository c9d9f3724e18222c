import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/problem.ts";
import { StoreFailure } from "../../store/store.ts";
import type { Uses } from "./parts.ts";
import { DeliveryError } from "./platform.ts";
import { isPassing } from "./post-sender.ts";

type Task = () => Promise<void>;

/** The store or the platform is out of reach, so the same attempt can succeed later. */
export const canWait = (error: unknown): boolean =>
  error instanceof StoreFailure || (error instanceof DeliveryError && isPassing(error));

/** It does not keep the process alive. */
export const pause = (ms: number): Promise<void> => sleep(Math.max(0, ms), undefined, { ref: false });

interface QueueOptions extends Uses<"telemetry"> {
  /** What the log calls the work. */
  name: string;
  platform: string;
  /** How long to wait after this many passes in a row that left something undone. */
  waitMs: (retries: number) => number;
  closing: AbortSignal;
}

/** Runs tasks in the background, in their order, and again for as long as they meet a failure that can wait. */
export class RetryQueue {
  readonly #options: QueueOptions;
  readonly #tasks = new Map<string, Task>();
  #running = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  get size(): number {
    return this.#tasks.size;
  }

  /** A task takes the place of one that waits under the same key. */
  add(key: string, task: Task): void {
    this.#tasks.set(key, task);
    if (!this.#running) this.#options.telemetry.track(this.#run());
  }

  async #run(): Promise<void> {
    const { name, platform, waitMs, closing, telemetry } = this.#options;
    this.#running = true;
    for (let retries = 0; this.#tasks.size > 0 && !closing.aborted; retries++) {
      const failed = new Map<string, Task>();
      let cause: unknown;
      for (const [key, task] of this.#tasks) {
        if (closing.aborted) return;
        this.#tasks.delete(key);
        await task().catch(async (error: unknown) => {
          if (closing.aborted) return;
          if (!canWait(error)) return telemetry.log.error({ err: error }, `${name} failed`);
          failed.set(key, task);
          cause = error;
          if (error instanceof DeliveryError) await pause(error.retryAfterMs);
        });
      }
      if (failed.size === 0) break;
      for (const [key, task] of failed) this.#tasks.set(key, task);
      telemetry.log.warn({ platform, waiting: failed.size, reason: messageOf(cause) }, `${name} is held up`);
      await pause(waitMs(retries));
    }
    this.#running = false;
  }
}
