import { getHeapStatistics } from "node:v8";

/** Bytes: one part in `parts` of the heap that this process may use, and no more than `most`. */
export const partOfHeap = (parts: number, most: number): number =>
  Math.min(getHeapStatistics().heap_size_limit / parts, most);

/** One user's part in a `Budget`. */
export interface Share {
  /** Makes the share at least this large, if that needs no wait. */
  tryTake(amount: number): boolean;
  take(amount: number): Promise<void>;
  release(): void;
}

interface Holder {
  users: number;
  amount: number;
}

/** Lets as much work run at once as fits a total. Users of the same key hold one share between them. */
export class Budget {
  readonly #total: number;
  readonly #holders = new Map<unknown, Holder>();
  /** Those who have taken something, oldest first. */
  readonly #takers = new Set<Holder>();
  readonly #waiting = new Set<() => void>();
  #used = 0;

  constructor(total: number) {
    this.#total = total;
  }

  isTaken(key: string): boolean {
    return (this.#holders.get(key)?.amount ?? 0) > 0;
  }

  share(key: unknown = Symbol()): Share {
    const holder = this.#holders.get(key) ?? { users: 0, amount: 0 };
    this.#holders.set(key, holder);
    holder.users++;
    return {
      tryTake: (amount) => this.#tryTake(holder, amount),
      take: (amount) =>
        new Promise((resolve) => {
          const attempt = (): void => {
            if (!this.#tryTake(holder, amount)) return void this.#waiting.add(attempt);
            this.#waiting.delete(attempt);
            resolve();
          };
          attempt();
        }),
      release: () => {
        if (--holder.users > 0) return;
        this.#holders.delete(key);
        if (!this.#takers.delete(holder)) return;
        this.#used -= holder.amount;
        for (const attempt of this.#waiting) attempt();
      },
    };
  }

  async run<T>(amount: number, work: () => Promise<T>): Promise<T> {
    const share = this.share();
    try {
      await share.take(amount);
      return await work();
    } finally {
      share.release();
    }
  }

  #tryTake(holder: Holder, amount: number): boolean {
    const more = amount - holder.amount;
    if (more <= 0) return true;
    // The oldest never waits, so that two who both grow cannot wait for each other.
    const [oldest = holder] = this.#takers;
    if (holder !== oldest && this.#used + more > this.#total) return false;
    this.#takers.add(holder);
    this.#used += more;
    holder.amount = amount;
    return true;
  }
}
