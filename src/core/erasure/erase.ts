import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ErasedWords } from "../../base/erased-words.ts";
import { audiencePath, channelPath, type Place } from "../../base/place.ts";
import { strikePhrases } from "../../base/prose.ts";
import type { Memory } from "../../memory/memory.ts";
import { erasureLock } from "../../memory/unless-revised.ts";
import type { Lost } from "../../record/commitments.ts";
import { NOTED } from "../../record/noted.ts";
import type { Records } from "../../record/records.ts";
import type { LineChange } from "../../record/revise.ts";
import type { Store } from "../../store/store.ts";
import { type Entry, type Logged, type Notice, UNASKED } from "../log/entry.ts";
import { foldRoom } from "../log/fold.ts";
import { roomKey, type Rooms } from "../log/rooms.ts";
import { MemoryChanges } from "./memory-changes.ts";
import type { ErasureRequest } from "./request.ts";
import { type Revision, revisionsIn } from "./sources.ts";
import type { StoredKind } from "./stored-kind.ts";
import { emptied, personOf, strikeLog, withoutPerson } from "./strike-log.ts";

export interface ErasureParts {
  store: Store;
  rooms: Rooms;
  memory: Memory;
  records: Records;
  kinds: StoredKind[];
}

/**
 * The one routine behind an edit, a deletion, `forget` and `data erase`. It follows the words from where they were
 * said into logs, records and memory, from memory into other rooms, and into every other stored kind.
 * Resolves to the decisions and action items that went.
 */
export function erase(parts: ErasureParts, request: ErasureRequest): Promise<Lost[]> {
  return parts.store.lock(erasureLock(request.place), async () => {
    const remembered = new MemoryChanges(await parts.memory.list(request.place), request);
    return new Run(parts, request, remembered).toItsEnd();
  });
}

class Run {
  readonly #parts: ErasureParts;
  readonly #request: ErasureRequest;
  readonly #remembered: MemoryChanges;
  /** What is looked for in every thread. */
  readonly #quoted = new ErasedWords();
  readonly #strikers = new Map<string | undefined, (text: string) => string>();
  /** By room. They are written last: after a crash, the repeated request finds them and finishes the job. */
  readonly #sources = new Map<string, Entry[]>();
  /** The rooms that have not ended and have recalled erased words. */
  readonly #recalling = new Map<string, { place: Place; recall: Entry }>();
  /** By room: the last entry that has been looked at. */
  readonly #seenUpTo = new Map<string, number>();
  readonly #lost: Lost[] = [];
  #hasChanged = false;

  constructor(parts: ErasureParts, request: ErasureRequest, remembered: MemoryChanges) {
    this.#parts = parts;
    this.#request = request;
    this.#remembered = remembered;
    if (request.type !== "edit") return;
    this.#quoted.addStanding(request.text);
    for (const entry of request.commitments?.values() ?? []) this.#quoted.addStanding(entry?.text ?? "");
  }

  async toItsEnd(): Promise<Lost[]> {
    const { store, rooms, memory, kinds } = this.#parts;
    const request = this.#request;
    for (const kind of kinds)
      for (const text of (await kind.wordsOf?.(request, store)) ?? []) this.#quoted.addQuoted(text);
    const hasSpread = await this.#followWords();
    if (!hasSpread && !this.#hasChanged && !this.#remembered.any) return [];

    await store.oweScrub();
    const elsewhere = this.#strikerOf(this.#quoted);
    const strikerFor = (thread: string | undefined) => this.#strikers.get(thread) ?? elsewhere;
    for (const kind of kinds)
      this.#lost.push(...((await kind.erase?.({ request, hasSpread, strikerFor }, store)) ?? []));
    await this.#remembered.save(memory);
    await this.#findLateRecalls();
    await this.#overtakeCalls();
    for (const [key, entries] of this.#sources) await rooms.revise(key, entries);
    await store.scrub();
    return [...this.#lost, ...this.#remembered.lost];
  }

  /** Resolves to whether the words may have left the thread that they were said in. */
  async #followWords(): Promise<boolean> {
    const { type, place } = this.#request;
    if (type !== "forget" && type !== "person") await this.#eraseInThread(place);
    let hasSpread = false;
    // Another room may have made a note of what it recalled, which a third has recalled in its turn.
    for (;;) {
      const news = this.#remembered.takeNews();
      for (const text of news) this.#quoted.addQuoted(text);
      if (news.length === 0 && (hasSpread || (this.#quoted.isEmpty && type !== "person"))) return hasSpread;
      hasSpread = true;
      for (const thread of await this.#threads()) {
        await this.#eraseInThread({ ...place, thread });
        // SQLite never waits, so other channels would stand still until the last room was done.
        await setImmediate();
      }
    }
  }

  /** Until memory was saved, a room could still open or change party, and recall the words. */
  async #findLateRecalls(): Promise<void> {
    const { erasedWords } = this.#remembered;
    if (erasedWords.size === 0) return;
    for (const thread of await this.#threads()) {
      const place = { ...this.#request.place, thread };
      const key = roomKey(place);
      const [recall] = recallsOf(await this.#parts.rooms.entries(key, this.#seenUpTo.get(key)), erasedWords);
      if (recall) this.#recalling.set(key, { place, recall });
    }
  }

  /** A call that began before memory was saved holds the words. It starts afresh, or if it is done, is struck. */
  async #overtakeCalls(): Promise<void> {
    for (const [key, { place, recall }] of new Map(this.#recalling)) {
      await this.#parts.rooms.revise(key, [recall], this.#sources.has(key));
      await this.#eraseInThread(place);
    }
  }

  async #threads(): Promise<string[]> {
    const { store, records } = this.#parts;
    const { place } = this.#request;
    const prefix = `room:${channelPath(place)}/`;
    const logged = (await store.lists.names(prefix)).map((key) => key.slice(prefix.length));
    return [
      ...new Set([...logged, ...(await records.list(place)).flatMap((record) => record.place.thread ?? [])]),
    ];
  }

  async #eraseInThread(place: Place): Promise<void> {
    const { rooms, records } = this.#parts;
    const request = this.#request;
    const key = roomKey(place);
    const isOwn = request.type === "person" || place.thread === request.place.thread;
    if (request.type === "thread" && isOwn) {
      this.#remembered.threadDeleted(key);
      return records.drop(place);
    }
    const log = await rooms.entries(key);
    this.#seenUpTo.set(key, log.at(-1)?.seq ?? 0);
    const [opened] = log;
    if (opened?.type === "opened" && audiencePath(opened.place) !== audiencePath(request.place)) return;

    const revisions = isOwn ? revisionsIn(log, request) : [];
    const words = new ErasedWords(this.#quoted);
    const strike = this.#strikerOf(words, log);
    // A room that nobody asked for may open on a quotation, which is remembered only afterwards.
    const since =
      request.type === "person" || (opened?.type === "opened" && opened.origin === UNASKED)
        ? 0
        : Math.min(this.#remembered.since, ...revisions.map(({ before }) => before.at));
    const isIdle = revisions.length === 0 && words.isEmpty && request.type !== "person";
    const striking = {
      words,
      strike,
      revisions,
      recalled: this.#remembered.erasedWords,
      since: Number.isFinite(since) ? since : 0,
    };
    const struck = isIdle ? [] : strikeLog(log, striking);
    // A second look at the thread no longer finds the words that the first took out of its log.
    const earlier = this.#strikers.get(place.thread);
    if (!isIdle) this.#strikers.set(place.thread, earlier ? (text) => strike(earlier(text)) : strike);

    const unposted =
      revisions.length > 0 && foldRoom(key, log)?.outbox.some(({ entry }) => isRecordPost(entry));
    const change = {
      place,
      began: opened?.at ?? Infinity,
      lines: revisions.map(lineChangeOf),
      strike,
      unposted,
    };
    const revised = await records.revise(change, {
      messageId: isOwn && "messageId" in request ? request.messageId : undefined,
      now: request.type === "edit" ? request.text : undefined,
      person: request.type === "person" ? request.id : undefined,
      forgotten: request.type === "forget" ? this.#remembered.asked : [],
    });
    this.#lost.push(...revised.flatMap(({ lost }) => lost));
    this.#remembered.threadChanged(key, {
      ...change,
      words,
      records: revised,
      struck: struck.map(({ seq }) => seq),
    });

    const posts = log.filter(
      (entry) => isRecordPost(entry) && revised.some(({ from }) => entry.sources?.first === from),
    );
    await this.#rewrite(key, log, [...struck, ...posts.map(emptied)], revisions);
    if (revisions.length > 0)
      this.#sources.set(
        key,
        revisions.map(({ after }) => after),
      );
    const [recall] = liveRecalls(log, this.#remembered.erasedWords);
    if (recall) this.#recalling.set(key, { place, recall });
    this.#hasChanged ||= revisions.length + revised.length > 0;
  }

  async #rewrite(key: string, log: Entry[], struck: Entry[], revisions: Revision[]): Promise<void> {
    const request = this.#request;
    const now = new Map(struck.map((entry) => [entry.seq, entry]));
    const changed = log.flatMap((entry) => {
      const left = now.get(entry.seq) ?? entry;
      if (request.type !== "person") return left === entry ? [] : [left];
      const anonymous = withoutPerson(left, request.id);
      const isSource = revisions.some(({ before }) => before === entry);
      return isSource || isDeepStrictEqual(anonymous, entry) ? [] : [anonymous];
    });
    if (changed.length > 0) await this.#parts.rooms.revise(key, changed, revisions.length > 0);
  }

  /** A person's name goes too, except from a thread where it is only someone else's. */
  #strikerOf(words: ErasedWords, log: Entry[] = []): (text: string) => string {
    const request = this.#request;
    if (request.type !== "person") return (text) => words.strike(text);
    const present = log.flatMap((entry) =>
      entry.type === "said" ? { id: "", ...entry.speaker } : (personOf(entry) ?? []),
    );
    const names = request.names.filter(
      (name) => present.some(({ id }) => id === request.id) || !present.some((other) => other.name === name),
    );
    return (text) => strikePhrases(words.strike(text), names);
  }
}

const isRecordPost = (entry: Entry): entry is Logged<Notice> =>
  entry.type === "notice" && entry.documents !== undefined && entry.sources !== undefined;

/** The entries by which a room that may still make calls has recalled any of these memories. */
function liveRecalls(log: Entry[], ids: ReadonlyMap<number, unknown>): Entry[] {
  const hasEnded =
    log.findLast(({ type }) => ["opened", "ended", "reopened"].includes(type))?.type === "ended";
  return hasEnded ? [] : recallsOf(log, ids);
}

const recallsOf = (entries: Entry[], ids: ReadonlyMap<number, unknown>): Entry[] =>
  entries.filter((entry) => entry.type === "recalled" && entry.ids.some((id) => ids.has(id)));

const lineChangeOf = ({ before, after, isTypo }: Revision): LineChange => ({
  seq: before.seq,
  now: wordsOf(after),
  isTypo,
});

function wordsOf(entry: Entry): string | undefined {
  if (entry.type !== "signal") return entry.type === "heard" ? entry.text : undefined;
  const signals = [entry];
  return Object.values(NOTED).flatMap(({ all }) => all({ signals }))[0]?.value.text;
}
