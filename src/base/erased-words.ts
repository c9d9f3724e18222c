import { placedWordsOf, wordsOf } from "./wording.ts";

export const STRUCK = "[…]";

/** So many words in a row, or a whole shorter sentence, count as a quotation. */
const RUN = 5;
/** In bytes. Anyone can say "I agree". */
const SHORTEST_QUOTATION = 8;
const SENTENCE_END = /[.!?](?=\s)|[\n。！？]/;

/** Texts that can be asked whether they hold some words in a row. */
class Passages {
  /** Where each word stands in `#text`, so that a run is looked for only where its rarest word is. */
  readonly #places = new Map<string, number[]>();
  /** Every word in order, as its list of places. An empty list parts one text from the next. */
  readonly #text: number[][] = [];
  readonly #shortSentences = new Set<string>();

  add(text: string): void {
    for (const sentence of text.split(SENTENCE_END)) {
      const words = wordsOf(sentence);
      for (const word of words) {
        const places = this.#places.get(word) ?? [];
        if (places.push(this.#text.length) === 1) this.#places.set(word, places);
        this.#text.push(places);
      }
      if (words.length < RUN) this.#shortSentences.add(words.join(" "));
    }
    this.#text.push([]);
  }

  get isEmpty(): boolean {
    return this.#places.size === 0;
  }

  has(run: string[]): boolean {
    if (!run.every((word) => this.#places.has(word))) return false;
    const wanted = run.map((word) => this.#places.get(word) ?? []);
    const rarest = wanted.reduce((least, places) => (places.length < least.length ? places : least));
    const offset = wanted.indexOf(rarest);
    return rarest.some((at) => wanted.every((places, index) => this.#text[at - offset + index] === places));
  }

  isQuotedBy(run: string[]): boolean {
    return (
      this.has(run.slice(0, 1)) &&
      (run.length < RUN ? this.#shortSentences.has(run.join(" ")) : this.has(run))
    );
  }
}

/**
 * Recognises erased words in what the personas and the host wrote. It finds the same words, not a paraphrase,
 * and leaves any that also have a source which still stands.
 */
export class ErasedWords {
  readonly #quoted: Passages[];
  readonly #standing: Passages[];
  readonly #own = { quoted: new Passages(), heard: new Passages(), standing: new Passages() };

  /** Starts from the quotations that `outer` knows, and leaves `outer` as it is. */
  constructor(outer?: ErasedWords) {
    this.#quoted = [...(outer ? outer.#quoted : []), this.#own.quoted, this.#own.heard];
    this.#standing = [...(outer ? outer.#standing : []), this.#own.standing];
  }

  /** Quotations of this text go. */
  addQuoted(text: string): void {
    this.#own.quoted.add(text);
  }

  /** The personas heard this text, so even one word of it may have come from there: a password is one word. */
  addHeard(text: string): void {
    this.#own.heard.add(text);
  }

  addStanding(text: string): void {
    this.#own.standing.add(text);
  }

  get isEmpty(): boolean {
    return this.#quoted.every((passages) => passages.isEmpty);
  }

  foundIn(text: string): string[] {
    return this.#spansIn(text).map(([start, end]) => text.slice(start, end));
  }

  strike(text: string): string {
    let struck = "";
    let from = 0;
    for (const [start, end] of this.#spansIn(text)) {
      struck += text.slice(from, start) + STRUCK;
      from = end;
    }
    return struck + text.slice(from);
  }

  #spansIn(text: string): [start: number, end: number][] {
    const placed = this.isEmpty ? [] : placedWordsOf(text);
    const spans: [number, number][] = [];
    let coveredTo = -1;
    for (const [index, { start }] of placed.entries()) {
      for (let length = Math.min(RUN, placed.length - index); length > 0; length--) {
        const run = placed.slice(index, index + length);
        const end = run.at(-1)?.end ?? start;
        if (
          !this.#isErased(
            run.map(({ word }) => word),
            text.slice(start, end),
          )
        )
          continue;
        const last = index <= coveredTo ? spans.at(-1) : undefined;
        if (last) last[1] = Math.max(last[1], end);
        else spans.push([start, end]);
        coveredTo = Math.max(coveredTo, index + length);
        break;
      }
    }
    return spans;
  }

  #isErased(run: string[], written: string): boolean {
    const size = Buffer.byteLength(written);
    const isOneToken = !/\s/.test(written) && size >= (/\d/.test(written) ? 3 : 4);
    const wasSaid =
      (isOneToken && this.#own.heard.has(run)) ||
      (size >= SHORTEST_QUOTATION && this.#quoted.some((passages) => passages.isQuotedBy(run)));
    return wasSaid && !this.#standing.some((passages) => passages.has(run));
  }
}
