import { isSilence } from "./failures.ts";
import { FairSlots } from "./fair-slots.ts";
import type { Provider } from "./settings.ts";

/** The calls that one server has under way, and those that wait for it here, where no time limit runs. */
export class ServerLine {
  readonly #most: number;
  readonly #slots: FairSlots;
  /** Each call under way, and whether another was at any time under way beside it. */
  readonly #running = new Set<{ hadCompany: boolean }>();
  #calls = 0;
  /** The newest silence that no crowding explains. */
  #silence?: unknown;

  constructor({ maxCalls }: Provider) {
    this.#most = maxCalls;
    this.#slots = new FairSlots(maxCalls);
  }

  /** `call.hadCompany` is set if the server had other calls of ours meanwhile. */
  async run<T>(
    channel: string,
    signal: AbortSignal,
    call: { hadCompany: boolean },
    work: () => Promise<T>,
  ): Promise<T> {
    const before = this.#silence;
    this.#calls++;
    try {
      return await this.#slots.run(channel, signal, async () => {
        // Each in its turn would wait as long for the same result.
        if (this.#silence !== before) throw this.#silence;
        const attempt = { hadCompany: false };
        this.#running.add(attempt);
        // Only the first can have been alone until now.
        const [first = attempt] = this.#running;
        if (first !== attempt) first.hadCompany = attempt.hadCompany = true;
        try {
          return await work();
        } catch (error) {
          if (isSilence(error) && !attempt.hadCompany) this.#silence = error;
          throw error;
        } finally {
          this.#running.delete(attempt);
          call.hadCompany ||= attempt.hadCompany;
        }
      });
    } finally {
      if (--this.#calls === 0) this.#slots.resize(this.#most);
    }
  }

  /** Lets one call through at a time, until none is left. */
  oneAtATime(): void {
    this.#slots.resize(1);
  }
}
