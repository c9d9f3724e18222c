import { audiencePath, channelPath, type Person, type Place } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import { oneLine } from "../base/wording.ts";
import type { Line, Room } from "../core/log/room.ts";
import type { Step } from "../core/steps/step.ts";
import type { Store } from "../store/store.ts";
import { learningSteps } from "./learn.ts";
import { t } from "./lines.ts";
import { MemoryStore } from "./memory-store.ts";
import { briefLine, recall } from "./recall.ts";
import { isCommitment, MEMORY_LENGTH, type NewMemory, type Remembered, standing } from "./remembered.ts";
import { unlessRevised } from "./unless-revised.ts";
import { WordIndex } from "./word-index.ts";

type Listener = (place: Place, entries: Remembered[]) => Promise<void>;

/**
 * A room's lines that may not be learned from again, each with the time of that ban: `7` for anything, `7/note`
 * for a party's notes, and so on. Numbers start again once a transcript has expired, so a line said later is another.
 */
type Barred = Record<string, number>;

const banOf = (entry: NewMemory): string => (isCommitment(entry) ? entry.type : "note");

const barredKey = (roomKey: string): string => roomKey.replace(/^room:/, "memory-barred:");

/** What each channel, private thread and direct conversation remembers, apart from all others. */
export class Memory {
  readonly #store: Store;
  readonly #stored: MemoryStore;
  /** By the store's copy of the entries, so an index goes when that copy does. */
  readonly #indexes = new WeakMap<object, WordIndex>();
  readonly #listeners: Listener[] = [];

  constructor(store: Store) {
    this.#store = store;
    this.#stored = new MemoryStore(store);
  }

  /** A private thread is also off when its channel is. */
  async isOn(place: Place): Promise<boolean> {
    return (await this.#switches(place)).every(({ off }) => !off);
  }

  setOn(place: Place, on: boolean): Promise<void> {
    const path = audiencePath(place);
    return this.#stored.locked(path, async () => {
      const { off = false } = await this.#stored.state(path);
      if (off === on) await this.#stored.setState(path, { off: !on, blankUntil: Date.now() });
    });
  }

  /** The ids for a room's brief: the channel's own entries, and those of `party`. */
  async pick(place: Place, { party, topic }: { party?: string; topic: string }): Promise<number[]> {
    if (!(await this.isOn(place))) return [];
    const entries = await this.#stored.read(audiencePath(place));
    const index = this.#indexes.get(entries) ?? new WordIndex();
    this.#indexes.set(entries, index.catchUp(entries.values()));
    const readable = standing([...entries.values()]).filter(
      (entry) => entry.party === undefined || entry.party === party,
    );
    return recall(readable, topic, index).map(({ id }) => id);
  }

  /** One line for each entry that is still there, oldest first. */
  async brief(place: Place, ids: number[]): Promise<string> {
    if (ids.length === 0 || !(await this.isOn(place))) return "";
    const entries = await this.#stored.read(audiencePath(place));
    const recalled = [...new Set(ids)].sort((a, b) => a - b).flatMap((id) => entries.get(id) ?? []);
    return standing(recalled).map(briefLine).join("\n");
  }

  /** Oldest first. Works while memory is off, so that people can see what to forget. */
  async list(place: Place): Promise<Remembered[]> {
    return [...(await this.#stored.read(audiencePath(place))).values()];
  }

  /** Resolves to what was kept: nothing while memory is off, and nothing that a party already has. */
  async add(place: Place, entries: NewMemory[]): Promise<Remembered[]> {
    if (entries.some(({ text }) => text.length > MEMORY_LENGTH)) {
      throw new Problem(t("tooLong"));
    }
    const path = audiencePath(place);
    const added = await this.#stored.locked(path, async () => {
      if (!(await this.isOn(place))) return [];
      const identity = ({ party, text }: NewMemory): string => `${party}/${text}`;
      const known = new Set((await this.list(place)).map(identity));
      const fresh: NewMemory[] = [];
      for (const given of entries) {
        const entry = { ...given, text: oneLine(given.text) };
        if (!entry.text || (entry.party !== undefined && known.has(identity(entry)))) continue;
        if (!(await this.#mayLearn(place, entry))) continue;
        known.add(identity(entry));
        fresh.push(entry);
      }
      return this.#stored.append(path, fresh);
    });
    await this.#tell(place, added);
    return added;
  }

  /** As `add`, but a command that is run a second time finds its entry and makes no other. */
  async addOnce(place: Place, entry: NewMemory): Promise<Remembered | undefined> {
    const identity = ({ type, text, people, messageId, due, done }: NewMemory): string =>
      JSON.stringify([type, oneLine(text), people, messageId, due, done]);
    const known = (await this.isOn(place)) ? await this.list(place) : [];
    const found = known.find((other) => identity(other) === identity(entry));
    if (!found) return (await this.add(place, [entry]))[0];
    // The first run may have died before the listeners heard of it.
    await this.#tell(place, [found]);
    return found;
  }

  /** For entries that were added or changed. */
  onChange(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** Changes an entry in place. Resolves to the entry as it now is, if there is one. */
  amend(place: Place, id: number, change: Partial<NewMemory>): Promise<Remembered | undefined> {
    const path = audiencePath(place);
    return this.#stored.locked(path, async () => {
      const entry = (await this.#stored.read(path)).get(id);
      if (!entry) return undefined;
      const amended = { ...entry, ...change };
      await this.#stored.rewrite(path, [entry], () => [amended]);
      return amended;
    });
  }

  /** Gives a person their new name as the maker and the owner of entries. */
  rename(place: Place, was: Person, name: string): Promise<void> {
    const path = audiencePath(place);
    const isBy = ({ by, people }: Remembered): boolean =>
      by === was.name && people?.includes(was.id) === true;
    return this.#stored.locked(path, async () => {
      const theirs = (await this.list(place)).filter((entry) => isBy(entry) || entry.owner?.id === was.id);
      await this.#stored.rewrite(path, theirs, (entry) => [
        {
          ...entry,
          ...(isBy(entry) && { by: name }),
          ...(entry.owner?.id === was.id && { owner: { ...entry.owner, name } }),
        },
      ]);
    });
  }

  /** Puts other entries in the place of these ids, or with none erases them. An item that is done stays so. */
  async replace(place: Place, changes: ReadonlyMap<number, Remembered | undefined>): Promise<void> {
    if (changes.size === 0) return;
    const path = audiencePath(place);
    await this.#stored.locked(path, async () => {
      const entries = (await this.list(place)).filter(({ id }) => changes.has(id));
      await this.#stored.rewrite(path, entries, ({ id, done }) => {
        const entry = changes.get(id);
        return entry ? [{ ...entry, done }] : [];
      });
    });
    await this.#tell(
      place,
      [...changes.values()].filter((entry) => entry !== undefined),
    );
  }

  /** Erases every entry. Nothing that was said before is learned afterwards. */
  clear(place: Place): Promise<void> {
    const path = audiencePath(place);
    return this.#stored.locked(path, () => this.#stored.clear(path));
  }

  /** Its sources give no more notes, and the message that made a commitment does not make it again. */
  async neverLearnAgain(entry: Remembered): Promise<void> {
    if (!entry.source) return;
    const { room, seqs } = entry.source;
    const bans = [...seqs.map((seq) => `${seq}/note`), `${seqs[0]}/${banOf(entry)}`];
    const now = Object.fromEntries(bans.map((ban) => [ban, Date.now()]));
    await this.#store.values.update<Barred>(barredKey(room), (barred) => ({ ...barred, ...now }));
  }

  async wasForgotten(entry: NewMemory): Promise<boolean> {
    if (!entry.source) return false;
    const { room, seqs, at } = entry.source;
    const isBarred = await this.#barsIn(room, banOf(entry));
    return (isCommitment(entry) ? seqs.slice(0, 1) : seqs).some((seq) => isBarred({ seq, at }));
  }

  steps(room: Room): Step[] {
    return learningSteps(room, {
      add: (entries, seq) =>
        unlessRevised(this.#store, { ...room, seq }, () => this.add(room.place, entries)),
      learnable: async (lines) => {
        if (!(await this.isOn(room.place))) return [];
        const [isBarred, blankUntil] = [
          await this.#barsIn(room.key, "note"),
          await this.#blankUntil(room.place),
        ];
        return lines.filter((line) => line.at > blankUntil && !isBarred(line));
      },
    });
  }

  async #tell(place: Place, entries: Remembered[]): Promise<void> {
    if (entries.length > 0) for (const listener of this.#listeners) await listener(place, entries);
  }

  async #mayLearn(place: Place, entry: NewMemory): Promise<boolean> {
    if (!entry.source || entry.confirmed) return true;
    return entry.source.at > (await this.#blankUntil(place)) && !(await this.wasForgotten(entry));
  }

  async #barsIn(roomKey: string, ban: string): Promise<(line: Pick<Line, "seq" | "at">) => boolean> {
    const barred = (await this.#store.values.get<Barred>(barredKey(roomKey))) ?? {};
    return ({ seq, at }) => at <= Math.max(barred[seq] ?? -Infinity, barred[`${seq}/${ban}`] ?? -Infinity);
  }

  async #blankUntil(place: Place): Promise<number> {
    return Math.max(...(await this.#switches(place)).map((state) => state.blankUntil ?? -Infinity));
  }

  #switches(place: Place): Promise<{ off?: boolean; blankUntil?: number }[]> {
    const paths = new Set([channelPath(place), audiencePath(place)]);
    return Promise.all([...paths].map((path) => this.#stored.state(path)));
  }
}
