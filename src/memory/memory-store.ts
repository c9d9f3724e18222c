import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Store } from "../store/store.ts";
import type { NewMemory, Remembered } from "./remembered.ts";

interface State {
  lastId: number;
  /** Changes with every rewrite, which tells each process to drop its copy. */
  edition?: string;
  off?: boolean;
  /** Nothing said up to this time is learned: memory was off then, or all of it was forgotten. */
  blankUntil?: number;
}

interface Copy {
  edition?: string;
  seq: number;
  entries: Map<number, Remembered>;
}

const listKey = (path: string): string => `memory:${path}`;
const stateKey = (path: string): string => `memory-state:${path}`;

/**
 * Stores each audience's entries as a list of batches, and keeps a copy that only has to catch up.
 * Whoever writes holds `locked`.
 */
export class MemoryStore {
  readonly #store: Store;
  readonly #copies = new LRUCache<string, Copy>({ max: 200, ttl: 300_000, ttlAutopurge: true });

  constructor(store: Store) {
    this.#store = store;
  }

  locked<T>(path: string, work: () => Promise<T>): Promise<T> {
    return this.#store.lock(listKey(path), work);
  }

  async state(path: string): Promise<State> {
    return (await this.#store.values.get<State>(stateKey(path))) ?? { lastId: 0 };
  }

  async setState(path: string, change: Partial<State>): Promise<void> {
    await this.#store.values.set(stateKey(path), {
      edition: randomUUID(),
      ...(await this.state(path)),
      ...change,
    });
  }

  /** By id, oldest first. */
  async read(path: string): Promise<ReadonlyMap<number, Remembered>> {
    const { edition } = await this.state(path);
    let copy = this.#copies.get(path);
    if (!copy || copy.edition !== edition) {
      copy = { edition, seq: 0, entries: new Map() };
      this.#copies.set(path, copy);
    }
    for (const { seq, value } of await this.#store.lists.read<Remembered[]>(listKey(path), {
      after: copy.seq,
    })) {
      for (const entry of value) copy.entries.set(entry.id, entry);
      copy.seq = Math.max(copy.seq, seq);
    }
    return copy.entries;
  }

  async append(path: string, entries: NewMemory[]): Promise<Remembered[]> {
    if (entries.length === 0) return [];
    const { lastId } = await this.state(path);
    const at = Date.now();
    const batch = entries.map((entry, index) => ({ ...entry, id: lastId + index + 1, at }));
    await this.setState(path, { lastId: lastId + batch.length });
    await this.#store.lists.append(listKey(path), [{ value: batch }]);
    return batch;
  }

  /** Replaces each of `entries` by what `change` makes of it: none, to erase it. */
  async rewrite(
    path: string,
    entries: Remembered[],
    change: (entry: Remembered) => Remembered[],
  ): Promise<void> {
    if (entries.length === 0) return;
    const ids = new Set(entries.map(({ id }) => id));
    for (const { seq, value } of await this.#store.lists.read<Remembered[]>(listKey(path))) {
      if (!value.some(({ id }) => ids.has(id))) continue;
      const batch = value.flatMap((entry) => (ids.has(entry.id) ? change(entry) : entry));
      await this.#store.lists.replace(listKey(path), seq, batch);
    }
    await this.setState(path, { edition: randomUUID() });
  }

  async clear(path: string): Promise<void> {
    await this.#store.lists.drop(listKey(path));
    await this.setState(path, { edition: randomUUID(), blankUntil: Date.now() });
  }
}
