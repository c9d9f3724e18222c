import { threadPath } from "../../base/place.ts";
import type { Store } from "../../store/store.ts";
import type { Events } from "./events.ts";
import { nextId, placeOf } from "./places.ts";
import type { ChatMessage, SentFile, Conversation } from "./wire.ts";

export type StoredMessage = ChatMessage & { postKey?: string };
type Content = Omit<StoredMessage, "id" | "at" | "files" | keyof Conversation> & { files: SentFile[] };

const listKey = (where: Conversation): string => `web-thread:${threadPath(placeOf(where))}`;
/** Bytes are kept apart from their message, so that reading a thread does not read its files. */
const filesPrefix = (where: Conversation, id?: string): string =>
  `web-file:${threadPath(placeOf(where))}/${id ? `${id}/` : ""}`;

/** All that is left of a deleted message. */
export const deleted = ({ id, channel, thread, at, postKey }: StoredMessage): StoredMessage => ({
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
    const prefix = listKey({ channel });
    return (await this.#store.lists.names(prefix)).map((name) => name.slice(prefix.length)).sort();
  }

  async read(where: Conversation): Promise<StoredMessage[]> {
    return (await this.#store.lists.read<StoredMessage>(listKey(where))).map((item) => item.value);
  }

  /** The first message, with the number of replies. */
  async head(where: Conversation): Promise<StoredMessage | undefined> {
    const [first] = await this.#store.lists.read<StoredMessage>(listKey(where), { upTo: 1 });
    const [last] = await this.#store.lists.read(listKey(where), { last: 1 });
    return first && last && { ...first.value, replies: last.seq - 1 };
  }

  async file(where: Conversation, id: string, index: number): Promise<SentFile | undefined> {
    const key = filesPrefix(where, id) + index;
    return this.#arriving.get(key) ?? this.#store.values.get<SentFile>(key);
  }

  /** Stores the files of a person's message, other than those that were discarded or deleted meanwhile. */
  async keepFiles(message: StoredMessage): Promise<void> {
    for (const index of message.files.keys()) {
      const key = filesPrefix(message, message.id) + index;
      await this.#store
        .lock(listKey(message), async () => {
          const file = this.#arriving.get(key);
          if (file) await this.#store.values.set(key, file);
        })
        .finally(() => this.#arriving.delete(key));
    }
  }

  async discardFile(where: Conversation, id: string, index: number): Promise<void> {
    const key = filesPrefix(where, id) + index;
    const wasStored = !this.#arriving.delete(key);
    if (wasStored) {
      await this.#store.oweScrub();
      await this.#store.values.delete(key);
    }
    await this.change(where, id, (message) => ({
      ...message,
      files: message.files.map((file, at) => (at === index ? { ...file, discarded: true } : file)),
    }));
    if (wasStored) await this.#store.scrub();
  }

  /** Adds nothing if the thread is no more. A person's files are not on disk until `keepFiles`. */
  async add({ channel, thread }: Conversation, content: Content): Promise<StoredMessage | undefined> {
    const where = { channel, thread: thread ?? nextId() };
    return this.#store.lock(listKey(where), async () => {
      const head = thread ? await this.head(where) : undefined;
      if (thread && !head) return undefined;
      const id = thread ? nextId() : where.thread;
      const keyed = content.files.map((file, index) => ({ key: filesPrefix(where, id) + index, file }));
      if (!content.author) for (const { key, file } of keyed) await this.#store.values.set(key, file);
      const files = content.files.map((file) => ({ name: file.name, size: sizeOf(file) }));
      const message = { ...content, ...where, id, files, at: Date.now() };
      await this.#store.lists.append(listKey(where), [{ value: message }]);
      if (content.author) for (const { key, file } of keyed) this.#arriving.set(key, file);
      this.#events.emit({ type: "posted", message });
      if (head)
        this.#events.emit({ type: "changed", message: { ...head, replies: (head.replies ?? 0) + 1 } });
      return message;
    });
  }

  /** Overwrites a message and resolves to what it has become, if there is one with that id. */
  async change(
    where: Conversation,
    id: string,
    change: (message: StoredMessage) => StoredMessage,
  ): Promise<StoredMessage | undefined> {
    return this.#store.lock(listKey(where), async () => {
      const items = await this.#store.lists.read<StoredMessage>(listKey(where));
      const item = items.find(({ value }) => value.id === id && !value.deleted);
      if (!item) return undefined;
      const message = change(item.value);
      if (message.deleted) await this.#dropFiles(filesPrefix(where, id));
      await this.#store.lists.replace(listKey(where), item.seq, message);
      const replies = item.seq === 1 ? items.length - 1 : undefined;
      this.#events.emit({ type: "changed", message: { ...message, replies } });
      return message;
    });
  }

  /** Leaves only a message's place in its thread, and resolves to that. */
  erase(where: Conversation, id: string): Promise<StoredMessage | undefined> {
    return this.change(where, id, deleted);
  }

  /** Drops a thread, or with none every thread of the channel. */
  async drop({ channel, thread }: Conversation): Promise<void> {
    for (const id of thread ? [thread] : await this.ids(channel)) {
      const where = { channel, thread: id };
      await this.#store.lock(listKey(where), async () => {
        await this.#dropFiles(filesPrefix(where));
        await this.#store.lists.drop(listKey(where));
      });
    }
    this.#events.emit({ type: "removed", channel, thread });
  }

  async #dropFiles(prefix: string): Promise<void> {
    for (const key of this.#arriving.keys()) if (key.startsWith(prefix)) this.#arriving.delete(key);
    for (const key of await this.#store.values.keys(prefix)) await this.#store.values.delete(key);
  }
}
