import { isDeepStrictEqual } from "node:util";
import { distance } from "fastest-levenshtein";
import { placedWordsOf, wordsOf } from "../../base/wording.ts";
import { pastedDiffIn, snippetsIn } from "../../material/diff-in-message.ts";

const MOST_WORDS = 3;
const MOST_LETTERS = 2;

const exactPartsOf = (text: string): unknown => [
  pastedDiffIn(text),
  snippetsIn(text),
  text.match(/\S*[/#]\S+/g),
];

/** The same words but for a few letters. A figure, an address or anything in code is never a mere slip. */
export function isTypoRepair(before: string, after: string): boolean {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  if (old.length !== now.length || !isDeepStrictEqual(exactPartsOf(before), exactPartsOf(after)))
    return false;
  const changes = old.flatMap((word, index) =>
    word === now[index] ? [] : [[word, now[index] ?? ""] as const],
  );
  return (
    changes.length <= MOST_WORDS &&
    changes.every(
      ([was, is]) => !/\d/.test(was + is) && distance(was, is) <= Math.min(MOST_LETTERS, was.length - 1),
    )
  );
}

/** A text that was made from `before`, with the words put right that `after` mends. */
export function withTypoMended(text: string, before: string, after: string): string {
  const [old, now] = [wordsOf(before), placedWordsOf(after)];
  const mends = new Map(old.map((word, index) => [word, now[index]]));
  for (const { word } of now) mends.delete(word);
  return placedWordsOf(text).reduceRight((mended, { word, start, end }) => {
    const right = mends.get(word);
    return right ? mended.slice(0, start) + after.slice(right.start, right.end) + mended.slice(end) : mended;
  }, text);
}
