import { threadPath } from "../../base/place.ts";
import type { Store } from "../../store/store.ts";
import type { Events } from "./events.ts";
import { nextId, placeOf } from "./places.ts";
import type { ChatMessage, SentFile, Spot } from "./wire.ts";

export type Stored = ChatMessage & { postKey?: string };
type Content = Omit<Stored, "id" | "at" | "files" | keyof Spot> & { files: SentFile[] };

const listOf = (spot: Spot): string => `web-thread:${threadPath(placeOf(spot))}`;
/** Bytes are kept apart from their message, so that reading a thread does not read its files. */
const filesOf = (spot: Spot, id?: string): string =>
  `web-file:${threadPath(placeOf(spot))}/${id ? `${id}/` : ""}`;

/** All that is left of a deleted message. */
export const deleted = ({ id, channel, thread, at, postKey }: Stored): Stored => ({
  id,
  channel,
  thread,
  at,
  postKey,
  text: "",
  files: [],
  deleted: true,
});

export const sizeOf = (file: SentFile): number => Buffer.byteLength(file.base64, "base64");

/** The web room's messages. Each one at the top of a channel starts a list, and its replies follow it there. */
export class Threads {
  readonly #store: Store;
  readonly #events: Events;
  /** People's files, by key, while the core decides whether they may be stored. */
  readonly #arriving = new Map<string, SentFile>();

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

  async file(spot: Spot, id: string, index: number): Promise<SentFile | undefined> {
    const key = filesOf(spot, id) + index;
    return this.#arriving.get(key) ?? this.#store.values.get<SentFile>(key);
  }

  /** Stores the files of a person's message, other than those that were discarded or deleted meanwhile. */
  async keepFiles(message: Stored): Promise<void> {
    for (const index of message.files.keys()) {
      const key = filesOf(message, message.id) + index;
      await this.#store
        .lock(listOf(message), async () => {
          const file = this.#arriving.get(key);
          if (file) await this.#store.values.set(key, file);
        })
        .finally(() => this.#arriving.delete(key));
    }
  }

  async discardFile(spot: Spot, id: string, index: number): Promise<void> {
    const key = filesOf(spot, id) + index;
    const wasStored = !this.#arriving.delete(key);
    if (wasStored) await this.#store.values.delete(key);
    await this.change(spot, id, (message) => ({
      ...message,
      files: message.files.map((file, at) => (at === index ? { ...file, discarded: true } : file)),
    }));
    if (wasStored) await this.#store.scrub();
  }

  /** Adds nothing if the thread is no more. A person's files are not on disk until `keepFiles`. */
  async add({ channel, thread }: Spot, content: Content): Promise<Stored | undefined> {
    const spot = { channel, thread: thread ?? nextId() };
    return this.#store.lock(listOf(spot), async () => {
      const head = thread ? await this.head(spot) : undefined;
      if (thread && !head) return undefined;
      const id = thread ? nextId() : spot.thread;
      const keyed = content.files.map((file, index) => ({ key: filesOf(spot, id) + index, file }));
      if (!content.author) for (const { key, file } of keyed) await this.#store.values.set(key, file);
      const files = content.files.map((file) => ({ name: file.name, size: sizeOf(file) }));
      const message = { ...content, ...spot, id, files, at: Date.now() };
      await this.#store.lists.append(listOf(spot), [{ value: message }]);
      if (content.author) for (const { key, file } of keyed) this.#arriving.set(key, file);
      this.#events.emit({ type: "posted", message });
      if (head)
        this.#events.emit({ type: "changed", message: { ...head, replies: (head.replies ?? 0) + 1 } });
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
      if (message.deleted) await this.#dropFiles(filesOf(spot, id));
      await this.#store.lists.replace(listOf(spot), item.seq, message);
      const replies = item.seq === 1 ? items.length - 1 : undefined;
      this.#events.emit({ type: "changed", message: { ...message, replies } });
      return message;
    });
  }

  /** Leaves only a message's place in its thread, and resolves to that. */
  erase(spot: Spot, id: string): Promise<Stored | undefined> {
    return this.change(spot, id, deleted);
  }

  /** Drops a thread, or with none every thread of the channel. */
  async drop({ channel, thread }: Spot): Promise<void> {
    for (const id of thread ? [thread] : await this.ids(channel)) {
      const spot = { channel, thread: id };
      await this.#store.lock(listOf(spot), async () => {
        await this.#dropFiles(filesOf(spot));
        await this.#store.lists.drop(listOf(spot));
      });
    }
    this.#events.emit({ type: "removed", channel, thread });
  }

  async #dropFiles(prefix: string): Promise<void> {
    for (const key of this.#arriving.keys()) if (key.startsWith(prefix)) this.#arriving.delete(key);
    for (const key of await this.#store.values.keys(prefix)) await this.#store.values.delete(key);
  }
}
