import { isDeepStrictEqual } from "node:util";
import { audiencePath, channelPath, type Person, type Place, threadPath } from "../base/place.ts";
import { type Document, notice } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { roomKey, Rooms } from "../log/rooms.ts";
import type { Memory } from "../memory/memory.ts";
import { logBegan, madeFrom, type NewMemory, type Remembered } from "../memory/remembered.ts";
import type { Desk, Outcome, Step } from "../steps/step.ts";
import type { Store } from "../store/store.ts";
import { withoutMessages, withoutPhrases } from "./erase.ts";
import { keepsakeHtml } from "./keepsake.ts";
import { recordMarkdown, recordPost } from "./markdown.ts";
import type { Commitment, Minutes } from "./minutes.ts";
import { type RecordParts, takeMinutes } from "./take-minutes.ts";

interface Filed {
  place: Place;
  openedAt: number;
  /** The room's entries that it covers. */
  sources: { first: number; last: number };
  keepsake: boolean;
  minutes: Minutes;
}

export interface RoomRecord {
  data: Record<string, unknown>;
  markdown: string;
  keepsake?: string;
  names: { markdown: string; keepsake: string };
}

/** `place` and `openedAt` are what `get` takes. */
export type RecordListing = Pick<Minutes, "title" | "date" | "party" | "link"> &
  Pick<Filed, "place" | "openedAt">;

/** In bytes. Without a floor, anyone could remember and forget "the" to riddle every record. */
const SHORTEST_PHRASE = 8;

const keyOf = (place: Place, openedAt: number): string => `record:${threadPath(place)}/${openedAt}`;

/** What ended rooms left behind. A record is kept apart from its room's log, so that it outlasts it. */
export class Records {
  readonly #store: Store;
  readonly #memory: Memory;
  readonly #rooms: Rooms;

  constructor(store: Store, memory: Memory) {
    this.#store = store;
    this.#memory = memory;
    this.#rooms = new Rooms(store.lists);
    memory.onForget((place, forgotten) => this.#strikeOut(place, forgotten));
  }

  /** Makes the record, whatever the model does, and replaces the room's last one. */
  step(live: Room, parts: RecordParts): Step {
    const run = async (desk: Desk): Promise<Outcome> => {
      // The room goes on changing while the model reads.
      const room = { ...live, talk: [...live.talk] };
      const sources = { first: room.opened.seq, last: room.seq };
      const minutes = await takeMinutes(room, desk, parts);
      // An aborted step runs again, and must not file a record that blames the model.
      desk.signal.throwIfAborted();
      const keepsake = room.ending?.value !== "no-keepsake" && minutes.voices.length > 0;
      const filed: Filed = { place: room.place, openedAt: room.opened.at, sources, keepsake, minutes };

      const erased = await this.#erasedSince(room);
      if (erased.size > 0) filed.minutes = withoutMessages(minutes, ({ seq }) => erased.has(seq));
      await this.#store.values.set(keyOf(room.place, room.opened.at), filed);
      if (room.opened.origin !== "guest" && !parts.annex?.confirmsOwn)
        await this.#remember(room, filed.minutes);

      const documents = documentsOf(viewOf(filed));
      return { sources, entries: [notice(recordPost(filed.minutes), { documents, sources })] };
    };
    return { key: `record:${live.ending?.seq}`, run };
  }

  async get(place: Place, openedAt: number): Promise<RoomRecord | undefined> {
    const filed = await this.#store.values.get<Filed>(keyOf(place, openedAt));
    return filed && viewOf(filed);
  }

  /** Newest first. A private thread's records are listed only there. */
  async list(place: Place): Promise<RecordListing[]> {
    return (await this.#visibleIn(place))
      .sort((a, b) => b.openedAt - a.openedAt)
      .map(({ place, openedAt, minutes: { title, date, party, link } }) => ({
        title,
        date,
        party,
        link,
        place,
        openedAt,
      }));
  }

  /** For deleted messages, also those of an earlier room in the same thread. */
  async sourcesChanged(room: Room, seqs: number[]): Promise<void> {
    const began = await logBegan(this.#store, room);
    const covering = (await this.#under(threadPath(room.place))).filter(
      ({ openedAt, sources }) =>
        openedAt >= began && seqs.some((seq) => sources.first <= seq && seq <= sources.last),
    );
    for (const filed of covering) {
      await this.#revise(filed, (minutes) => withoutMessages(minutes, ({ seq }) => seqs.includes(seq)));
    }
    if (covering.length > 0) await this.#store.scrub();
  }

  /** Covers the channel and its private threads. */
  async erasePerson(place: Place, { id }: Pick<Person, "id">): Promise<void> {
    for (const filed of await this.#under(channelPath(place))) {
      const name = filed.minutes.people.find((person) => person.id === id)?.name;
      if (name === undefined) continue;
      await this.#revise(filed, (minutes) => {
        const left = withoutMessages(minutes, ({ person }) => person === id);
        const people = left.people.filter((person) => person.id !== id);
        const actions = left.actions.filter(({ owner }) => owner?.id !== id);
        return withoutPhrases({ ...left, people, actions }, [name]);
      });
    }
    await this.#store.scrub();
  }

  /** A message that already gave the channel a decision or an action item gives no second one. */
  async #remember(room: Room, { decisions, actions }: Minutes): Promise<void> {
    const known = (await this.#memory.list(room.place)).filter(
      ({ source }) => source?.room === room.key && source.at >= room.opened.at,
    );
    const entriesOf = (type: string, commitments: Commitment[]): NewMemory[] =>
      commitments
        .filter(
          ({ quote }) => !known.some((entry) => entry.type === type && entry.source?.seqs[0] === quote.seq),
        )
        .map(({ text, owner, due, quote, sources }) => {
          const lines = sources.flatMap((seq) => room.talk.find((line) => line.seq === seq) ?? []);
          return { type, text, by: quote.by, owner, due, ...madeFrom(room, lines) };
        });
    await this.#memory.add(room.place, [
      ...entriesOf("decision", decisions),
      ...entriesOf("action", actions),
    ]);
  }

  /** A forgotten entry's words are struck out of every record that its audience can read. */
  async #strikeOut(place: Place, forgotten: Remembered[]): Promise<void> {
    for (const filed of forgotten.length > 0 ? await this.#visibleIn(place) : []) {
      const isFromHere = ({ source }: Remembered): boolean => source?.room === roomKey(filed.place);
      const phrases = forgotten
        .filter((entry) => isFromHere(entry) || Buffer.byteLength(entry.text) >= SHORTEST_PHRASE)
        .map(({ text }) => text);
      const changed = await this.#revise(filed, (minutes) => withoutPhrases(minutes, phrases));
      // The entry may have come from a record that this one has replaced.
      if (!changed && forgotten.some((entry) => !entry.party && isFromHere(entry)))
        await this.#erasePosts(filed);
    }
  }

  async #revise(filed: Filed, change: (minutes: Minutes) => Minutes): Promise<boolean> {
    if (isDeepStrictEqual(change(filed.minutes), filed.minutes)) return false;
    await this.#store.values.update<Filed>(
      keyOf(filed.place, filed.openedAt),
      (now) => now && { ...now, minutes: change(now.minutes) },
    );
    await this.#erasePosts(filed);
    return true;
  }

  /** The room's log holds each record as it was posted. */
  async #erasePosts({ place, sources }: Filed): Promise<void> {
    const posts = (await this.#rooms.entries(roomKey(place), sources.first)).filter(
      (entry) => entry.type === "notice" && entry.documents && entry.sources?.first === sources.first,
    );
    if (posts.length === 0) return;
    await this.#rooms.revise(
      roomKey(place),
      posts.map(({ seq, at }) => ({ type: "erased", seq, at })),
    );
  }

  /** The lines that were deleted or edited while the model read them. */
  async #erasedSince(room: Room): Promise<Set<number>> {
    const later = await this.#rooms.entries(room.key, room.seq);
    const revised = new Set(later.flatMap((entry) => (entry.type === "revised" ? entry.of : [])));
    return new Set(room.talk.map(({ seq }) => seq).filter((seq) => revised.has(seq)));
  }

  async #visibleIn(place: Place): Promise<Filed[]> {
    const audience = audiencePath(place);
    return (await this.#under(audience)).filter((filed) => audiencePath(filed.place) === audience);
  }

  async #under(path: string): Promise<Filed[]> {
    const keys = await this.#store.values.keys(`record:${path}/`);
    const records = await Promise.all(keys.map((key) => this.#store.values.get<Filed>(key)));
    return records.filter((filed) => filed !== undefined);
  }
}

function viewOf({ minutes, keepsake }: Filed): RoomRecord {
  const { annex, labels: _labels, ...data } = minutes;
  return {
    data: { ...data, ...annex?.data },
    markdown: recordMarkdown(minutes),
    keepsake: keepsake ? keepsakeHtml(minutes) : undefined,
    names: { markdown: `${minutes.date}-record.md`, keepsake: `${minutes.date}-keepsake.html` },
  };
}

export const documentsOf = ({ names, markdown, keepsake }: RoomRecord): Document[] => [
  { name: names.markdown, text: markdown },
  ...(keepsake ? [{ name: names.keepsake, text: keepsake }] : []),
];
