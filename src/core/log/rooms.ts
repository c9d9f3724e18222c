import { LRUCache } from "lru-cache";
import { Budget, partOfHeap } from "../../base/budget.ts";
import { type Place, threadPath } from "../../base/place.ts";
import type { Item, Lists } from "../../store/store.ts";
import { isOrdinaryTalk } from "./abridge.ts";
import { type Entry, type NewEntry, withoutFiles } from "./entry.ts";
import { foldEntry } from "./fold.ts";
import { t } from "./lines.ts";
import type { Room } from "./room.ts";
import { roughSize, sizeOfFiles, TEXT_WEIGHT } from "./sizes.ts";

type Stored = NewEntry & { at: number };

/** Once the rooms that are talking outgrow it, each turn pays for folding its whole log. */
const CACHE_BYTES = partOfHeap(8, 96_000_000);
/** For the files of all the rooms that are being worked on. */
const WORKING_BYTES = partOfHeap(7, 256_000_000);
/** A room whose files take less than this never waits for memory. */
const LIGHT_BYTES = 200_000;
/** More than one room's files come to. A thread's earlier rooms can take its log past it. */
const MOST_READ_BYTES = 45_000_000;
/** A room in which nothing is logged for this long leaves memory too. */
const IDLE_MS = 300_000;

/** An entry above this size, such as a file, is read from the store only once. */
const SMALL_ENTRY_BYTES = 20_000;

export const roomKey = (place: Place): string => `room:${threadPath(place)}`;

/** How much of a room's talk a reader needs. */
type Extent = "whole" | "recent";

interface Folded {
  room: Room;
  bytes: number;
  /** The part of `bytes` that is files. */
  files: number;
  /** The newest small entry. Each read looks for it again: if it is gone, so is the log that we folded. */
  checkpoint: Pick<Entry, "seq" | "at">;
}

/** A room that is being worked on. Rooms with files take turns when they do not all fit in memory. */
export interface HeldRoom {
  read(): Promise<Room | undefined>;
  readRecent(): Promise<Room | undefined>;
  /** Resolves once there is memory for this many more bytes of files. */
  reserve: (bytes: number) => Promise<void>;
}

/** The rooms' logs. A room is folded once and then follows its log, so a turn does not cost its history. */
export class Rooms {
  readonly #lists: Lists;
  readonly #folded = new LRUCache<string, Folded>({
    maxSize: Math.floor(CACHE_BYTES),
    maxEntrySize: Math.floor(CACHE_BYTES / 2),
    ttl: IDLE_MS,
    ttlAutopurge: true,
  });
  readonly #working = new Budget(WORKING_BYTES);
  /** The rooms that have a share of `#working`, which the cache must not push out. */
  readonly #pinned = new Map<string, Folded>();
  /** The size of the files in rooms that have many, so that one can wait its turn without being read. */
  readonly #lastFiles = new LRUCache<string, number>({ max: 10_000 });
  /** Reads that may be large go one at a time. */
  readonly #loading = new Budget(1);

  constructor(lists: Lists) {
    this.#lists = lists;
  }

  /** The room as its log has it now. Later reads change the same object, until an erasure or the cache replaces it. */
  async read(key: string): Promise<Room | undefined> {
    return (await this.#load(key, "whole"))?.room;
  }

  /** For the path of a turn. The room may be `abridged`, where `read` would have to fold its whole log again. */
  async readRecent(key: string): Promise<Room | undefined> {
    return (await this.#load(key, "recent"))?.room;
  }

  /** Keeps the abridged copy of a room in its place. */
  replace(room: Room, abridged: Room): void {
    const known = this.#known(room.key);
    if (known?.room !== room) return;
    const bytes = [room.opened, ...abridged.talk].reduce((sum, entry) => sum + roughSize(entry), known.files);
    this.#keep({ ...known, room: abridged, bytes });
  }

  /** Without a key, `work` is on a room that has yet to open. */
  async hold<T>(key: string | undefined, work: (held: HeldRoom) => Promise<T>): Promise<T> {
    const share = this.#working.share(key);
    // One room leaves space for small ones, however large it is.
    const amountFor = (bytes: number): number =>
      bytes < LIGHT_BYTES ? 0 : Math.min(bytes, WORKING_BYTES * 0.8);
    let [stored, added] = [0, 0];
    const readIfItFits = async (extent: Extent): Promise<{ room?: Room } | undefined> => {
      stored = this.#lastFiles.get(key ?? "") ?? 0;
      if (!share.tryTake(amountFor(stored))) return undefined;
      const folded = key === undefined ? undefined : await this.#load(key, extent);
      stored = folded?.files ?? 0;
      if (!share.tryTake(amountFor(stored))) return undefined;
      if (folded && this.#working.isTaken(folded.room.key)) this.#pinned.set(folded.room.key, folded);
      return { room: folded?.room };
    };
    async function read(extent: Extent): Promise<Room | undefined> {
      for (;;) {
        const fitting = await readIfItFits(extent);
        if (fitting) return fitting.room;
        await share.take(amountFor(stored));
      }
    }
    try {
      return await work({
        read: () => read("whole"),
        readRecent: () => read("recent"),
        reserve: (bytes) => share.take(amountFor(stored + (added += TEXT_WEIGHT * bytes))),
      });
    } finally {
      share.release();
      if (key !== undefined && !this.#working.isTaken(key)) this.#pinned.delete(key);
    }
  }

  /** The oldest files of a log that has too many to hold come as unread. */
  entries(key: string, after = 0): Promise<Entry[]> {
    return this.#loading.run(1, () => this.#entries(key, after));
  }

  /** Appends all or nothing; false if `id` was used before or the log has gone. `wake` calls the room's worker. */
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
    // Work that ends just after its thread was erased must not leave words that no room owns.
    const mayStart = entries.some(({ type }) => type === "opened");
    return (await this.#lists.append<Stored>(key, items, { wake: options.wake, mayStart })) !== undefined;
  }

  /** The one exception to append-only: puts other entries in the place of those with the same numbers. */
  async revise(key: string, replacements: Entry[], isHalfway = false): Promise<void> {
    for (const { seq, ...value } of replacements) await this.#lists.replace(key, seq, value);
    const of = replacements.map(({ seq }) => seq);
    await this.append(key, [{ type: "revised", of, ...(isHalfway && { halfway: true }) }], { wake: true });
  }

  async drop(key: string): Promise<void> {
    await this.#lists.drop(key);
    this.#lastFiles.delete(key);
    this.#forget(key);
  }

  async #entries(key: string, after: number): Promise<Entry[]> {
    const range = { after, field: "attachments", mostBytes: MOST_READ_BYTES };
    return (await this.#lists.readWithin<Stored>(key, range)).map(toEntry);
  }

  #known(key: string): Folded | undefined {
    return this.#pinned.get(key) ?? this.#folded.get(key);
  }

  #forget(key: string): void {
    this.#folded.delete(key);
    this.#pinned.delete(key);
  }

  async #load(key: string, extent: Extent): Promise<Folded | undefined> {
    const isSmall = this.#known(key) && !this.#working.isTaken(key);
    return (
      (isSmall && (await this.#follow(key, extent))) ||
      this.#loading.run(
        1,
        async () =>
          (await this.#follow(key, extent)) ?? this.#fold(key, undefined, await this.#entries(key, 0)),
      )
    );
  }

  /** Folds in what was logged since. Nothing if the room has to be folded afresh. */
  async #follow(key: string, extent: Extent): Promise<Folded | undefined> {
    const known = this.#known(key);
    if (!known || (known.room.abridged && extent === "whole")) return undefined;
    const { seq } = known.room;
    const { checkpoint } = known;
    const read = async (after: number, upTo?: number): Promise<Entry[]> =>
      (await this.#lists.read<Stored>(key, { after, upTo })).map(toEntry);
    const again = await read(checkpoint.seq - 1, checkpoint.seq === seq ? undefined : checkpoint.seq);
    const [found, ...news] =
      checkpoint.seq === seq || again.length === 0 ? again : [...again, ...(await read(seq))];
    if (found?.at !== checkpoint.at || news.some(({ type }) => type === "revised" || type === "opened")) {
      this.#forget(key);
      return undefined;
    }
    const current = this.#known(key);
    if (current?.room.abridged && (extent === "whole" || !news.every(isOrdinaryTalk))) return undefined;
    return current && current.room.seq >= seq ? this.#fold(key, current, news) : undefined;
  }

  #fold(key: string, start: Folded | undefined, entries: Entry[]): Folded | undefined {
    let { room, bytes = 0, files = 0, checkpoint }: Partial<Folded> = start ?? {};
    for (const entry of entries) {
      // Another read may have folded these while this one waited.
      if (room && entry.seq <= room.seq) continue;
      room = foldEntry(key, room, entry);
      const ofFiles = sizeOfFiles(entry);
      files += ofFiles;
      const size = roughSize(entry) + ofFiles;
      bytes += size;
      // One whose files were not read only looks small.
      if (!checkpoint || (size <= SMALL_ENTRY_BYTES && !("unread" in entry)))
        checkpoint = { seq: entry.seq, at: entry.at };
    }
    if (!room || !checkpoint || bytes === start?.bytes) return start;
    return this.#keep({ room, bytes, files, checkpoint });
  }

  #keep(folded: Folded): Folded {
    const { room, bytes, files } = folded;
    const { key } = room;
    this.#lastFiles.set(key, files < LIGHT_BYTES ? undefined : files);
    if (this.#working.isTaken(key)) this.#pinned.set(key, folded);
    // A long talk must not be folded anew for each turn, so only files can keep a room out of the cache.
    this.#folded.set(key, folded, { size: Math.ceil(files + Math.min(bytes - files, CACHE_BYTES / 8)) });
    return folded;
  }
}

function toEntry({ seq, value }: Item<Stored>): Entry {
  // Not a copy by spreading, to which V8 would give a hidden class of its own, larger than a short line.
  const entry = Object.assign(value, { seq });
  if (entry.type !== "heard" && entry.type !== "fetched") return entry;
  if (entry.attachments === null) return withoutFiles(entry, t("files.tooMany"));
  // Node keeps a long string that it makes from a buffer off the heap, where an edit's second copy would not fit.
  for (const file of entry.attachments ?? [])
    if (file.kind !== "text") file.base64 = Buffer.from(file.base64, "latin1").toString("latin1");
  return entry;
}
