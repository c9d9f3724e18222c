import type { Job } from "../../store/store.ts";
import type { Parts } from "./parts.ts";
import { workRoom } from "./worker.ts";

type Work = (job: Job) => Promise<void>;

/** Works only the rooms that it is asked to, for a command that shares its store with others. */
export class RoomRunner {
  readonly #parts: Parts;
  readonly #wanted = new Map<string, Work>();

  private constructor(parts: Parts) {
    // The caller reads an ended room before its transcript goes.
    this.#parts = { ...parts, lifetimes: { ...parts.lifetimes, transcriptMs: Infinity } };
  }

  static async start(parts: Parts): Promise<RoomRunner> {
    const runner = new RoomRunner(parts);
    const room = async (job: Job): Promise<undefined> => {
      await runner.#wanted.get(job.key)?.(job);
    };
    await parts.store.queue.start({ room }, (key) => runner.#wanted.has(key));
    return runner;
  }

  /** Resolves once the room has nothing more to do. `leaving` drops what is under way, which stays to be done. */
  run(key: string, leaving?: AbortSignal): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      this.#wanted.set(key, async (job) => {
        this.#wanted.delete(key);
        if (leaving?.aborted) return resolve();
        const lost = AbortSignal.any([job.lost, leaving].filter((signal) => signal !== undefined));
        // Only once the job has ended, since a queue that is drained before then keeps its wakes.
        await workRoom(this.#parts, { ...job, lost }).then(() => setImmediate(resolve), reject);
      });
      this.#parts.store.queue.wake(key).catch(reject);
    });
  }
}
