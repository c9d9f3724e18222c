import { isDeepStrictEqual } from "node:util";
import { audiencePath, type Place, threadPath } from "../base/place.ts";
import type { Room } from "../core/log/room.ts";
import { roomKey } from "../core/log/rooms.ts";
import type { Step } from "../core/steps/step.ts";
import type { Memory } from "../memory/memory.ts";
import type { NewMemory, Remembered } from "../memory/remembered.ts";
import type { Store } from "../store/store.ts";
import { isFromRecord, pairUp } from "./commitments.ts";
import type { Minutes } from "./minutes.ts";
import { withNoted } from "./noted.ts";
import { type Cause, type RevisedRecord, reviseRecord, type ThreadChange } from "./revise.ts";
import { recordStep, remakeStep } from "./steps.ts";
import { type StoredRecord, recordKey, recordsUnder } from "./stored-record.ts";
import type { RecordParts } from "./take-minutes.ts";
import { type RoomRecord, viewOf } from "./view.ts";

/** `place` and `openedAt` are what `get` takes. */
export type RecordListing = Pick<Minutes, "title" | "date" | "party" | "link"> &
  Pick<StoredRecord, "place" | "openedAt">;

/** What ended rooms left behind. */
export class Records {
  readonly #store: Store;
  readonly #memory: Memory;

  constructor(store: Store, memory: Memory) {
    this.#store = store;
    this.#memory = memory;
  }

  step(room: Room, parts: RecordParts): Step {
    return recordStep(room, { ...parts, store: this.#store, memory: this.#memory });
  }

  remakeStep(room: Room, parts: RecordParts): Step {
    return remakeStep(room, { ...parts, store: this.#store, memory: this.#memory });
  }

  async get(place: Place, openedAt: number): Promise<RoomRecord | undefined> {
    const stored = await this.#store.values.get<StoredRecord>(recordKey({ place, openedAt }));
    return stored && viewOf(withNoted(stored, await this.#memory.list(stored.place)));
  }

  /** Whether a model has read all that was said up to the room's last end. */
  async isComplete({ place, opened, ending }: Room): Promise<boolean> {
    const stored = await this.#store.values.get<StoredRecord>(recordKey({ place, openedAt: opened.at }));
    return stored !== undefined && stored.minutes.complete && stored.sources.last >= (ending?.seq ?? 0);
  }

  /** Newest first. A private thread's records are listed only there. */
  async list(place: Place): Promise<RecordListing[]> {
    return (await this.#readableIn(place)).map(
      ({ place, openedAt, minutes: { title, date, party, link } }) => ({
        title,
        date,
        party,
        link,
        place,
        openedAt,
      }),
    );
  }

  /** What the records of `list` hold. */
  async minutes(place: Place): Promise<Minutes[]> {
    return (await this.#readableIn(place)).map(({ minutes }) => minutes);
  }

  async #readableIn(place: Place): Promise<StoredRecord[]> {
    const audience = audiencePath(place);
    return (await recordsUnder(this.#store, audience))
      .filter((stored) => audiencePath(stored.place) === audience)
      .sort((a, b) => b.openedAt - a.openedAt);
  }

  /** Takes erased words out of the records of each room that a thread has held. Resolves to those affected. */
  async revise(change: ThreadChange, cause: Cause): Promise<RevisedRecord[]> {
    const revised: RevisedRecord[] = [];
    // A forgotten entry may have come from a record that this one has replaced, whose post is still in the log.
    const gaveOne = cause.forgotten.some(
      ({ party, source, noted, thread }) =>
        !party && (source?.room === roomKey(change.place) || (noted && thread === change.place.thread)),
    );
    for (const before of await recordsUnder(this.#store, threadPath(change.place))) {
      const { stored, lost } = reviseRecord(before, change, cause);
      const isSame = isDeepStrictEqual(stored, before);
      if (!isSame) await this.#store.values.set(recordKey(stored), stored);
      const from = stored.openedAt >= change.began ? stored.sources.first : 0;
      if (isSame && !gaveOne && change.lines.length === 0) continue;
      const { openedAt, minutes } = stored;
      revised.push({ openedAt, minutes, lost, from: isSame && !gaveOne ? 0 : from });
    }
    return revised;
  }

  /** Has `save` store an entry. If a record listed it, it gets what makes it a noted one, and the record's copy goes. */
  async handOver(entry: Remembered, save: (noted?: Partial<NewMemory>) => Promise<void>): Promise<void> {
    const path = isFromRecord(entry) ? entry.source?.room.replace(/^room:/, "") : undefined;
    for (const stored of path ? await recordsUnder(this.#store, path) : []) {
      const { minutes, openedAt: opened, messages } = stored;
      const made = pairUp([entry], minutes, opened).get(entry);
      if (!made) continue;
      const { person = "", text: said, seq } = made.quote;
      const messageId = messages?.find((message) => message.seq === seq)?.id;
      await save({
        confirmed: true,
        noted: { person, opened, said },
        messageId,
        thread: stored.place.thread,
      });
      const actions = minutes.actions.filter((other) => other !== made);
      await this.#store.values.set(recordKey(stored), { ...stored, minutes: { ...minutes, actions } });
      return;
    }
    await save();
  }

  async drop(place: Place): Promise<void> {
    for (const stored of await recordsUnder(this.#store, threadPath(place)))
      await this.#store.values.delete(recordKey(stored));
  }
}
