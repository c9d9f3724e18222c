/** Which runs of four characters a text holds, as hashed bits. It can show that a text lacks some words, unread. */
export type TextFilter = Int32Array;

const RUN = 4;
const CHARACTERS_A_WORD = 64;

// Each character shifts the one that is four back out of the 32 bits.
const runAfter = (run: number, code: number): number => (run << 8) | (code & 255);
const hashOf = (run: number): number => Math.imul(run, 0x9e3779b1) >>> 10;

/** It takes at most an eighth of the text's size. */
export function filterOf(text: string): TextFilter {
  const words = 2 ** Math.ceil(Math.log2(Math.max(text.length / CHARACTERS_A_WORD, 8)));
  const filter = new Int32Array(words);
  const mask = words - 1;
  for (let at = 0, run = 0; at < text.length; at++) {
    run = runAfter(run, text.charCodeAt(at));
    const hash = hashOf(run);
    const word = (hash >>> 5) & mask;
    filter[word] = (filter[word] ?? 0) | (1 << hash);
  }
  return filter;
}

/** Gives a test that is false only for the filter of a text that does not hold `wanted`. */
export function mayHold(wanted: string): (filter: TextFilter) => boolean {
  let run = 0;
  const hashes = Array.from({ length: wanted.length }, (_, at) =>
    hashOf((run = runAfter(run, wanted.charCodeAt(at)))),
  ).slice(RUN - 1);
  return (filter) => hashes.every((hash) => (filter[(hash >>> 5) & (filter.length - 1)] ?? 0) & (1 << hash));
}
