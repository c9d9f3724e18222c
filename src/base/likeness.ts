import { wordsOf } from "./wording.ts";

const COMMON = new Set(
  `the and for are but not you all any can has its was will with this that from have when than then they
  them there their would could should which what into also more only does use our may might`.split(/\s+/),
);

interface Stemming {
  letters?: number;
  /** Taken off before the letters are counted. */
  ending?: RegExp;
}

/** A word's first letters are a crude stem, but one that needs no dictionary and so works in any language. */
export const stemOf = (word: string, { letters = 5, ending }: Stemming = {}): string =>
  (ending ? word.replace(ending, "") : word).slice(0, letters);

export const stemsOf = (text: string, stemming: Stemming = {}, common = COMMON): Set<string> =>
  new Set(
    wordsOf(text)
      .filter((word) => Buffer.byteLength(word) > 2 && !common.has(word))
      .map((word) => stemOf(word, stemming)),
  );

/** The share of the shorter text's words that the other has too. Never used to compare positions. */
export function likeness(one: string, other: string): number {
  if (one === other) return 1;
  const [a, b] = [stemsOf(one), stemsOf(other)];
  return [...a].filter((stem) => b.has(stem)).length / (Math.min(a.size, b.size) || 1);
}
