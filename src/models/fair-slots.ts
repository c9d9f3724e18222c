import { unlessAborted } from "../base/unless-aborted.ts";

interface Channel {
  running: number;
  waiting: Set<() => void>;
}

/** Limits how many calls run at once. A freed slot goes to the waiting channel that has the fewest. */
export class FairSlots {
  readonly #channels = new Map<string, Channel>();
  #free: number;

  constructor(slots: number) {
    this.#free = slots;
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
        this.#free++;
      }
      // To the back of the line, so that equals take turns.
      this.#channels.delete(name);
      if (channel.running + channel.waiting.size > 0) this.#channels.set(name, channel);
      this.#admitNext();
    }
  }

  #admitNext(): void {
    if (this.#free < 1) return;
    const [next] = [...this.#channels.values()]
      .filter(({ waiting }) => waiting.size > 0)
      .sort((a, b) => a.running - b.running);
    const [admit] = next?.waiting ?? [];
    if (!next || !admit) return;
    next.waiting.delete(admit);
    next.running++;
    this.#free--;
    admit();
  }
}
