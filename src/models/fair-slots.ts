import { unlessAborted } from "../base/unless-aborted.ts";

interface Channel {
  running: number;
  waiting: Set<() => void>;
}

/** Limits how many calls run at once. A freed slot goes to the waiting channel that has the fewest. */
export class FairSlots {
  readonly #channels = new Map<string, Channel>();
  #slots: number;
  #running = 0;

  constructor(slots: number) {
    this.#slots = slots;
  }

  /** Calls that are running go on. */
  resize(slots: number): void {
    this.#slots = slots;
    while (this.#admitNext());
  }

  async run<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const channel = this.#channels.get(name) ?? { running: 0, waiting: new Set() };
    this.#channels.set(name, channel);
    let admit = (): void => {};
    const admitted = new Promise<void>((resolve) => (admit = resolve));
    channel.waiting.add(admit);
    this.#admitNext();
    try {
      await unlessAborted(admitted, signal);
      return await work();
    } finally {
      if (!channel.waiting.delete(admit)) {
        channel.running--;
        this.#running--;
      }
      // To the back of the line, so that equals take turns.
      this.#channels.delete(name);
      if (channel.running + channel.waiting.size > 0) this.#channels.set(name, channel);
      this.#admitNext();
    }
  }

  #admitNext(): boolean {
    if (this.#running >= this.#slots) return false;
    const [next] = [...this.#channels.values()]
      .filter(({ waiting }) => waiting.size > 0)
      .sort((a, b) => a.running - b.running);
    const [admit] = next?.waiting ?? [];
    if (!next || !admit) return false;
    next.waiting.delete(admit);
    next.running++;
    this.#running++;
    admit();
    return true;
  }
}
