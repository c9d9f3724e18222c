import { stemOf } from "../base/likeness.ts";
import { foldName } from "../base/names.ts";
import { wordsOf } from "../base/wording.ts";
import type { Remembered } from "./remembered.ts";

const QUERY_STEMS = 30;

/** So that "login" finds "Logins". */
const indexedAs = (word: string): string => stemOf(foldName(word), { ending: /(?<=...)s$/ });

/** Finds entries by their words. It is kept between rooms, so each entry is read once. */
export class WordIndex {
  readonly #idsByStem = new Map<string, number[]>();
  #lastId = 0;

  /** Takes entries oldest first, and passes over those that it has. */
  catchUp(entries: Iterable<Remembered>): this {
    const stems = new Map<string, string>();
    for (const { id, text } of entries) {
      if (id <= this.#lastId) continue;
      this.#lastId = id;
      for (const word of wordsOf(text)) {
        const stem = stems.get(word) ?? indexedAs(word);
        stems.set(word, stem);
        const ids = this.#idsByStem.get(stem);
        if (!ids) this.#idsByStem.set(stem, [id]);
        else if (ids.at(-1) !== id) ids.push(id);
      }
    }
    return this;
  }

  /** How much each entry shares with `text`. A rare word counts for more than a common one. */
  likenessTo(text: string): (entry: Remembered) => number {
    const scores = new Float32Array(this.#lastId + 1);
    const postings = [...new Set(wordsOf(text.slice(0, 2000)).map(indexedAs))]
      .map((stem) => this.#idsByStem.get(stem) ?? [])
      .filter((ids) => ids.length > 0)
      .sort((a, b) => a.length - b.length);
    for (const ids of postings.slice(0, QUERY_STEMS)) {
      const weight = Math.log(1 + this.#lastId / ids.length);
      for (const id of ids) scores[id] = (scores[id] ?? 0) + weight;
    }
    return ({ id }) => scores[id] ?? 0;
  }
}
