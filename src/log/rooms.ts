import { LRUCache } from "lru-cache";
import { type Place, threadPath } from "../base/place.ts";
import type { Item, Lists } from "../store/store.ts";
import type { Entry, NewEntry } from "./entry.ts";
import { foldEntry } from "./fold.ts";
import type { Room } from "./room.ts";

type Stored = NewEntry & { at: number };

/** About 60,000 turns. Once the rooms that are talking outgrow it, each turn pays for folding its whole log. */
const CACHE_BYTES = 96_000_000;
/** A room in which nothing is logged for this long leaves memory too. */
const IDLE_MS = 300_000;

/** An entry above this size, such as a file, is read from the store only once. */
const SMALL_ENTRY_BYTES = 20_000;

interface Folded {
  room: Room;
  bytes: number;
  /** The newest small entry. Each read looks for it again: if it is gone, so is the log that we folded. */
  landmark: Pick<Entry, "seq" | "at">;
}

export const roomKey = (place: Place): string => `room:${threadPath(place)}`;

/** The rooms' logs. A room is folded once and then follows its log, so a turn does not cost its history. */
export class Rooms {
  readonly #lists: Lists;
  readonly #folded = new LRUCache<string, Folded>({
    maxSize: CACHE_BYTES,
    // A few rooms with large files must not push each other out between one read and the next.
    sizeCalculation: ({ bytes }) => Math.min(bytes, CACHE_BYTES / 8),
    ttl: IDLE_MS,
    ttlAutopurge: true,
  });

  constructor(lists: Lists) {
    this.#lists = lists;
  }

  /** The room as its log has it now. Later reads change the same object, until an erasure or the cache replaces it. */
  async read(key: string): Promise<Room | undefined> {
    const known = this.#folded.get(key);
    if (!known) return this.#fold(key, undefined, await this.entries(key));

    const { seq } = known.room;
    const { landmark } = known;
    const isLast = landmark.seq === seq;
    const news = await this.entries(key, isLast ? seq - 1 : seq);
    const found = isLast ? news.shift() : await this.#entry(key, landmark.seq);
    if (found?.at !== landmark.at || news.some((entry) => entry.type === "revised")) {
      this.#folded.delete(key);
      return this.read(key);
    }
    const current = this.#folded.get(key);
    if (!current || current.room.seq < seq) return this.read(key);
    return this.#fold(key, current, news);
  }

  async entries(key: string, after = 0): Promise<Entry[]> {
    return (await this.#lists.read<Stored>(key, { after })).map(toEntry);
  }

  /** Appends all or nothing; false if `id` was used before. `wake` calls the room's worker. */
  async append(
    key: string,
    entries: NewEntry[],
    options: { id?: string; wake?: boolean } = {},
  ): Promise<boolean> {
    const at = Date.now();
    const items = entries.map((entry, index) => ({
      id: index === 0 ? options.id : undefined,
      value: { ...entry, at },
    }));
    return (await this.#lists.append<Stored>(key, items, { wake: options.wake })) !== undefined;
  }

  /** The one exception to append-only: puts other entries in the place of those with the same numbers. */
  async revise(key: string, replacements: Entry[]): Promise<void> {
    for (const { seq, ...value } of replacements) await this.#lists.replace(key, seq, value);
    await this.append(key, [{ type: "revised", of: replacements.map(({ seq }) => seq) }], { wake: true });
  }

  async drop(key: string): Promise<void> {
    await this.#lists.drop(key);
    this.#folded.delete(key);
  }

  async #entry(key: string, seq: number): Promise<Entry | undefined> {
    return (await this.#lists.read<Stored>(key, { after: seq - 1, upTo: seq })).map(toEntry)[0];
  }

  #fold(key: string, start: Folded | undefined, entries: Entry[]): Room | undefined {
    let { room, bytes = 0, landmark }: Partial<Folded> = start ?? {};
    for (const entry of entries) {
      // Another read may have folded these while this one waited.
      if (room && entry.seq <= room.seq) continue;
      room = foldEntry(key, room, entry);
      const size = roughSize(entry);
      bytes += size;
      if (!landmark || size <= SMALL_ENTRY_BYTES) landmark = { seq: entry.seq, at: entry.at };
    }
    if (room && landmark && bytes !== start?.bytes) this.#folded.set(key, { room, bytes, landmark });
    return room;
  }
}

const toEntry = ({ seq, value }: Item<Stored>): Entry => ({ ...value, seq });

/** What an entry adds to a folded room. */
function roughSize(entry: Entry): number {
  if (entry.type === "opened" || entry.type === "changed") return 12_000;
  if (entry.type === "delivery") return 10 + (entry.link?.length ?? 0);
  if (entry.type === "result") return 10 + JSON.stringify(entry.value ?? "").length;
  if (!("text" in entry)) return 100;
  const files = entry.type === "heard" ? entry.attachments : "documents" in entry ? entry.documents : [];
  return (files ?? []).reduce(
    (sum, file) => sum + ("text" in file ? file.text : file.base64).length,
    450 + entry.text.length,
  );
}
