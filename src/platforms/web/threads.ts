import { threadPath } from "../../base/place.ts";
import type { Store } from "../../store/store.ts";
import type { Events } from "./events.ts";
import { nextId, placeOf } from "./places.ts";
import type { ChatMessage, SentFile, Spot } from "./wire.ts";

/** Files are kept inside their message, so whatever erases the one erases the other. */
export type Stored = ChatMessage<SentFile> & { postKey?: string };
type Content = Omit<Stored, "id" | "at" | keyof Spot>;

const listOf = (spot: Spot): string => `web-thread:${threadPath(placeOf(spot))}`;

export const sizeOf = (file: SentFile): number => Buffer.byteLength(file.base64, "base64");

export const viewOf = ({ files, ...message }: Stored): ChatMessage => ({
  ...message,
  files: files.map((file) => ({ name: file.name, size: sizeOf(file) })),
});

/** The web room's messages. Each one at the top of a channel starts a list, and its replies follow it there. */
export class Threads {
  readonly #store: Store;
  readonly #events: Events;

  constructor(store: Store, events: Events) {
    this.#store = store;
    this.#events = events;
  }

  /** Oldest first. */
  async ids(channel: string): Promise<string[]> {
    const prefix = listOf({ channel });
    return (await this.#store.lists.names(prefix)).map((name) => name.slice(prefix.length)).sort();
  }

  async read(spot: Spot): Promise<Stored[]> {
    return (await this.#store.lists.read<Stored>(listOf(spot))).map((item) => item.value);
  }

  /** The first message, with the number of replies. */
  async head(spot: Spot): Promise<Stored | undefined> {
    const [first] = await this.#store.lists.read<Stored>(listOf(spot), { upTo: 1 });
    const [last] = await this.#store.lists.read(listOf(spot), { last: 1 });
    return first && last && { ...first.value, replies: last.seq - 1 };
  }

  /** Adds nothing if the thread is no more. */
  async add({ channel, thread }: Spot, content: Content): Promise<Stored | undefined> {
    const spot = { channel, thread: thread ?? nextId() };
    return this.#store.lock(listOf(spot), async () => {
      const head = thread ? await this.head(spot) : undefined;
      if (thread && !head) return undefined;
      const message = { ...content, ...spot, id: thread ? nextId() : spot.thread, at: Date.now() };
      await this.#store.lists.append(listOf(spot), [{ value: message }]);
      this.#events.emit({ type: "posted", message: viewOf(message) });
      if (head) {
        const replies = (head.replies ?? 0) + 1;
        this.#events.emit({ type: "changed", message: viewOf({ ...head, replies }) });
      }
      return message;
    });
  }

  /** Overwrites a message and resolves to what it has become, if there is one with that id. */
  async change(spot: Spot, id: string, change: (message: Stored) => Stored): Promise<Stored | undefined> {
    return this.#store.lock(listOf(spot), async () => {
      const items = await this.#store.lists.read<Stored>(listOf(spot));
      const item = items.find(({ value }) => value.id === id && !value.deleted);
      if (!item) return undefined;
      const message = change(item.value);
      await this.#store.lists.replace(listOf(spot), item.seq, message);
      const replies = item.seq === 1 ? items.length - 1 : undefined;
      this.#events.emit({ type: "changed", message: viewOf({ ...message, replies }) });
      return message;
    });
  }

  /** Drops a thread, or with none every thread of the channel. */
  async drop(spot: Spot): Promise<void> {
    for (const thread of spot.thread ? [spot.thread] : await this.ids(spot.channel)) {
      const list = listOf({ ...spot, thread });
      await this.#store.lock(list, () => this.#store.lists.drop(list));
    }
    this.#events.emit({ type: "removed", ...spot });
  }
}
