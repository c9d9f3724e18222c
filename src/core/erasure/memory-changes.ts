import { isDeepStrictEqual } from "node:util";
import { ErasedWords } from "../../base/erased-words.ts";
import type { Memory } from "../../memory/memory.ts";
import { isCommitment, type Remembered } from "../../memory/remembered.ts";
import { isFromRecord, type Lost, pairUp } from "../../record/commitments.ts";
import type { RevisedRecord, ThreadChange } from "../../record/revise.ts";
import { concerns, type ErasureRequest, keptAfter } from "./request.ts";

interface ThreadErasure extends ThreadChange {
  words: ErasedWords;
  records: RevisedRecord[];
  /** Our own entries that lost words. */
  struck: number[];
}

/** Works out what an erasure does to a channel's memory. Nothing is written until `save`. */
export class MemoryChanges {
  /** The entries that the request names, or whose message, thread or person it names. */
  readonly asked: Remembered[];
  /** The words that go from each entry, which rooms that recalled it may have repeated. */
  readonly erasedWords = new Map<number, string>();
  /** The commitments that went and were in no record's list. */
  readonly lost: Lost[] = [];
  readonly #entries: Remembered[];
  readonly #request: ErasureRequest;
  /** Each changed entry as it will be; nothing if it goes. */
  readonly #after = new Map<number, Remembered | undefined>();
  #news: string[] = [];

  constructor(entries: Remembered[], request: ErasureRequest) {
    this.#entries = entries;
    this.#request = request;
    this.asked = entries.filter((entry) => isAsked(entry, request));
    const followed = request.type === "edit" ? request.commitments : undefined;
    for (const entry of this.asked) {
      const kept = keptAfter(request, entry.text);
      const after = followed?.has(entry.id) ? followed.get(entry.id) : kept && { ...entry, ...kept };
      this.#set(entry, after, after?.text === entry.text ? "" : entry.text);
    }
    if (request.type === "forget") this.#dropNotesOf(this.asked);
  }

  get any(): boolean {
    return this.#after.size > 0 || this.#request.type === "forget";
  }

  /** When the oldest entry with erased words was made. */
  get since(): number {
    return this.#entries.find(({ id }) => this.erasedWords.has(id))?.at ?? Infinity;
  }

  /** The erased words that were found in memory since the last call. */
  takeNews(): string[] {
    return this.#news.splice(0);
  }

  threadDeleted(room: string): void {
    for (const entry of this.#standing()) {
      if (entry.source?.room !== room) continue;
      this.#set(entry, undefined, entry.text);
      if (isFromRecord(entry) && !entry.done) this.lost.push(entry);
    }
  }

  threadChanged(room: string, { began, lines, struck, words, strike, records }: ThreadErasure): void {
    const own = this.#standing().filter(({ source }) => source?.room === room);
    const pairs = new Map(records.flatMap(({ minutes, openedAt }) => [...pairUp(own, minutes, openedAt)]));
    const messageId = "messageId" in this.#request ? this.#request.messageId : undefined;
    for (const entry of own) {
      const { seqs = [], at = 0, messages = [] } = entry.source ?? {};
      const changes = at >= began ? lines.filter(({ seq }) => seqs.includes(seq)) : [];
      // Once the transcript has expired, only the message's id tells.
      const hasExpiredSource = at < began && messageId !== undefined && messages.includes(messageId);
      const hasChanged = hasExpiredSource || changes.some(({ isTypo }) => !isTypo);
      const isGone = changes.some(({ now }) => now === undefined);
      const repeatsErased = at >= began && seqs.some((seq) => struck.includes(seq));
      const found = words.foundIn(entry.text).join("\n");
      const inRecord = pairs.get(entry);
      if (inRecord) this.#set(entry, { ...entry, text: inRecord.text }, found);
      else if (
        entry.confirmed ? isGone : hasChanged || (repeatsErased && !changes.length && !isCommitment(entry))
      )
        this.#set(entry, undefined, isCommitment(entry) ? entry.text : found);
      else this.#set(entry, { ...entry, text: strike(entry.text) }, found);
    }
  }

  async save(memory: Memory): Promise<void> {
    const request = this.#request;
    if (request.type === "forget" && request.ids === "all") return memory.clear(request.place);
    if (request.type === "forget") for (const entry of this.asked) await memory.neverLearnAgain(entry);
    await memory.replace(request.place, this.#after);
  }

  /** A party's own note of a forgotten entry: one made from the same message, or one that quotes it. */
  #dropNotesOf(forgotten: Remembered[]): void {
    const shared = forgotten.filter(({ party }) => party === undefined);
    const words = new ErasedWords();
    for (const { text } of shared) words.addQuoted(text);
    for (const note of this.#standing().filter(({ party }) => party !== undefined)) {
      const hasSameSource = shared.some(
        ({ source }) =>
          source && source.room === note.source?.room && note.source.seqs.includes(source.seqs[0] ?? 0),
      );
      if (hasSameSource || words.foundIn(note.text).length > 0) this.#set(note, undefined, note.text);
    }
  }

  #standing(): Remembered[] {
    return this.#entries.flatMap((entry) =>
      this.#after.has(entry.id) ? (this.#after.get(entry.id) ?? []) : entry,
    );
  }

  #set(entry: Remembered, after: Remembered | undefined, erasedWords: string): void {
    if (isDeepStrictEqual(entry, after)) return;
    this.#after.set(entry.id, after);
    if (!after && entry.confirmed && !entry.done) this.lost.push(entry);
    if (!erasedWords || this.erasedWords.has(entry.id)) return;
    this.erasedWords.set(entry.id, erasedWords);
    this.#news.push(erasedWords);
  }
}

function isAsked(entry: Remembered, request: ErasureRequest): boolean {
  if (request.type === "forget") return request.ids === "all" || request.ids.includes(entry.id);
  return concerns(request, entry) || (request.type === "person" && entry.owner?.id === request.id);
}
