import { audiencePath, channelPath, type Person, type Place } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import type { Line, Room } from "../log/room.ts";
import type { Step } from "../steps/step.ts";
import type { Store } from "../store/store.ts";
import { learningSteps } from "./learn.ts";
import { briefLine, recall } from "./recall.ts";
import { logBegan, type NewMemory, type Remembered } from "./remembered.ts";
import { Shelf } from "./shelf.ts";
import { WordIndex } from "./word-index.ts";

const TEXT_LIMIT = 2000;

type Listener = (place: Place, entries: Remembered[]) => Promise<void>;

/**
 * A room's lines that nothing may be learned from again, each with the time of that ban. Numbers start
 * again once a transcript has expired, so a line said later is another line.
 */
type Barred = Record<number, number>;

const barredKey = (roomKey: string): string => roomKey.replace(/^room:/, "memory-barred:");

/** What each channel, private thread and direct conversation remembers, apart from all others. */
export class Memory {
  readonly #store: Store;
  readonly #shelf: Shelf;
  /** By the shelf's copy of the entries, so an index goes when that copy does. */
  readonly #indexes = new WeakMap<object, WordIndex>();
  readonly #addListeners: Listener[] = [];
  readonly #forgetListeners: Listener[] = [];

  constructor(store: Store) {
    this.#store = store;
    this.#shelf = new Shelf(store);
  }

  /** A private thread is also off when its channel is. */
  async isOn(place: Place): Promise<boolean> {
    return (await this.#switches(place)).every(({ off }) => !off);
  }

  setOn(place: Place, on: boolean): Promise<void> {
    const path = audiencePath(place);
    return this.#shelf.locked(path, async () => {
      const { off = false } = await this.#shelf.state(path);
      if (off === on) await this.#shelf.setState(path, { off: !on, blankUntil: Date.now() });
    });
  }

  /** The ids for a room's brief: the channel's own entries, and those of `party`. */
  async pick(place: Place, { party, topic }: { party?: string; topic: string }): Promise<number[]> {
    if (!(await this.isOn(place))) return [];
    const entries = await this.#shelf.read(audiencePath(place));
    const index = this.#indexes.get(entries) ?? new WordIndex();
    this.#indexes.set(entries, index.catchUp(entries.values()));
    const readable = [...entries.values()].filter(
      (entry) => !entry.done && (entry.party === undefined || entry.party === party),
    );
    return recall(readable, topic, index).map(({ id }) => id);
  }

  /** One line for each entry that is still there, oldest first. */
  async brief(place: Place, ids: number[]): Promise<string> {
    if (ids.length === 0 || !(await this.isOn(place))) return "";
    const entries = await this.#shelf.read(audiencePath(place));
    return [...new Set(ids)]
      .sort((a, b) => a - b)
      .flatMap((id) => entries.get(id) ?? [])
      .filter(({ done }) => !done)
      .map(briefLine)
      .join("\n");
  }

  /** Oldest first. Works while memory is off, so that people can see what to forget. */
  async list(place: Place): Promise<Remembered[]> {
    return [...(await this.#shelf.read(audiencePath(place))).values()];
  }

  /** Resolves to what was kept: nothing while memory is off, and nothing that a party already has. */
  async add(place: Place, entries: NewMemory[]): Promise<Remembered[]> {
    if (entries.some(({ text }) => text.length > TEXT_LIMIT)) {
      throw new Problem("A memory can hold 2,000 characters. Shorten it, or split it into several.");
    }
    const path = audiencePath(place);
    const added = await this.#shelf.locked(path, async () => {
      if (!(await this.isOn(place))) return [];
      const identity = ({ party, text }: NewMemory): string => `${party}/${text}`;
      const known = new Set((await this.list(place)).map(identity));
      const fresh: NewMemory[] = [];
      for (const given of entries) {
        const entry = { ...given, text: given.text.replace(/\s+/g, " ").trim() };
        if (!entry.text || (entry.party !== undefined && known.has(identity(entry)))) continue;
        if (entry.source && !(await this.#mayLearn(place, entry.source))) continue;
        known.add(identity(entry));
        fresh.push(entry);
      }
      return this.#shelf.append(path, fresh);
    });
    if (added.length > 0) for (const listener of this.#addListeners) await listener(place, added);
    return added;
  }

  onAdd(listener: Listener): void {
    this.#addListeners.push(listener);
  }

  /** Changes an entry in place. Resolves to the entry as it now is, if there is one. */
  amend(place: Place, id: number, change: Partial<NewMemory>): Promise<Remembered | undefined> {
    const path = audiencePath(place);
    return this.#shelf.locked(path, async () => {
      const entry = (await this.#shelf.read(path)).get(id);
      if (!entry) return undefined;
      const amended = { ...entry, ...change };
      await this.#shelf.rewrite(path, [entry], () => [amended]);
      return amended;
    });
  }

  /** Erases entries for good, and resolves to those that went. */
  async forget(place: Place, ids: number[] | "all"): Promise<Remembered[]> {
    const path = audiencePath(place);
    const forgotten = await this.#shelf.locked(path, async () => {
      const entries = (await this.list(place)).filter(({ id }) => ids === "all" || ids.includes(id));
      // Copies go first: after a crash in between, the entry is still there to be forgotten again.
      for (const listener of this.#forgetListeners) await listener(place, entries);
      if (ids === "all") await this.#shelf.clear(path);
      else {
        for (const { source } of entries) if (source) await this.#bar(source.room, source.seqs);
        await this.#shelf.rewrite(path, entries, () => []);
      }
      return entries;
    });
    if (forgotten.length > 0) await this.#store.scrub();
    return forgotten;
  }

  /** For whoever stores words that may repeat an entry. The listener must not write to memory. */
  onForget(listener: Listener): void {
    this.#forgetListeners.push(listener);
  }

  async sourcesChanged(room: Room, seqs: number[], change: "edited" | "deleted"): Promise<void> {
    // A call that is reading these lines right now must not bring them back.
    if (change === "deleted") await this.#bar(room.key, seqs);
    const changed = new Set(seqs);
    const began = await logBegan(this.#store, room);
    await this.#erase(
      audiencePath(room.place),
      ({ source }) =>
        source?.room === room.key && source.at >= began && source.seqs.some((seq) => changed.has(seq)),
    );
  }

  async messageDeleted(place: Place, id: string): Promise<void> {
    const asked = (await this.list(place)).filter(({ messageId }) => messageId === id);
    if (asked.length > 0)
      await this.forget(
        place,
        asked.map((entry) => entry.id),
      );
  }

  /** Covers the channel and its private threads. */
  async erasePerson(place: Place, { id }: Pick<Person, "id">): Promise<void> {
    for (const path of await this.#shelf.pathsFrom(channelPath(place))) {
      await this.#erase(path, ({ people = [], owner }) => people.includes(id) || owner?.id === id);
    }
  }

  steps(room: Room): Step[] {
    return learningSteps(room, {
      add: (entries) => this.add(room.place, entries),
      learnable: async (lines) => {
        if (!(await this.isOn(room.place))) return [];
        return lines.filter(await this.#learnableIn(room.place, room.key));
      },
    });
  }

  async #erase(path: string, doomed: (entry: Remembered) => boolean): Promise<void> {
    const erased = await this.#shelf.locked(path, async () => {
      const entries = [...(await this.#shelf.read(path)).values()].filter(doomed);
      await this.#shelf.rewrite(path, entries, () => []);
      return entries;
    });
    if (erased.length > 0) await this.#store.scrub();
  }

  async #bar(roomKey: string, seqs: number[]): Promise<void> {
    const now = Object.fromEntries(seqs.map((seq) => [seq, Date.now()]));
    await this.#store.values.update<Barred>(barredKey(roomKey), (barred) => ({ ...barred, ...now }));
  }

  async #mayLearn(place: Place, { room, seqs, at }: NonNullable<NewMemory["source"]>): Promise<boolean> {
    const learnable = await this.#learnableIn(place, room);
    return seqs.every((seq) => learnable({ seq, at }));
  }

  async #learnableIn(place: Place, roomKey: string): Promise<(line: Pick<Line, "seq" | "at">) => boolean> {
    const barred = await this.#store.values.get<Barred>(barredKey(roomKey));
    const switches = await this.#switches(place);
    const blankUntil = Math.max(...switches.map((state) => state.blankUntil ?? -Infinity));
    return ({ seq, at }) => at > Math.max(blankUntil, barred?.[seq] ?? -Infinity);
  }

  #switches(place: Place): Promise<{ off?: boolean; blankUntil?: number }[]> {
    const paths = new Set([channelPath(place), audiencePath(place)]);
    return Promise.all([...paths].map((path) => this.#shelf.state(path)));
  }
}
