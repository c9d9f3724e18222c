// What code can tell of people from the shape of a text. What a heading means is for a model to say.
import { wordsOf } from "../../../base/wording.ts";
import { hasContact } from "./contacts.ts";
import { type Column, eachText, rowCounts, sampleOf } from "./rows.ts";

const LABEL = { words: 2, characters: 30 };
const CAPITAL_INSIDE = /[\p{L}\p{M}][^\p{L}\p{M}]+\p{Lu}/u;
const CAPITALISED_INSIDE = /[\p{L}\p{M}][^\p{L}\p{M}]+\p{Lu}['’]?[\p{Ll}\p{M}]/u;
/** Headings are trusted once this many columns are plainly unlike theirs. One could be chance. */
const UNLIKE_COLUMNS = 2;

/** "Priya Patel" and "Referred by Tom", but "New York" too: it errs towards leaving out. */
export const looksPersonal = (text: string): boolean => CAPITALISED_INSIDE.test(text) || hasContact(text);

/** Too short to be a note, in which a name could hide in any case or script. */
export const isLabel = (text: string): boolean =>
  text.length <= LABEL.characters &&
  wordsOf(text).length <= LABEL.words &&
  !CAPITAL_INSIDE.test(text) &&
  !hasContact(text);

export const mostOf = <T>(all: T[], test: (one: T) => boolean): boolean =>
  all.filter(test).length > all.length / 2;

export const looksLikeNames = (column: Column): boolean =>
  mostOf(sampleOf(column), (text) => {
    const words = text.split(" ", 5);
    return words.length > 1 && words.length < 5 && words.every((word) => /^\p{Lu}\D*$/u.test(word));
  });

/** Whether the first row is surely not one more customer. */
export function hasClearHeadings(columns: Column[]): boolean {
  const isCoded = (text: string): boolean => /[\d@]/.test(text);
  const isUnlikeItsHeading = (column: Column): boolean =>
    (!isCoded(column.heading) && column.texts.slice(1).every(isCoded)) ||
    (!column.texts.includes(column.heading) && rowCounts(column).every((rows, text) => !text || rows > 1));
  return columns.filter(isUnlikeItsHeading).length >= UNLIKE_COLUMNS;
}

/** How many of these columns' cells hold each of the lower-case words. */
export async function mentionsIn(columns: Column[], words: string[]): Promise<Map<string, number>> {
  const mentions = new Map(words.map((word) => [word, 0]));
  for (const column of columns) {
    const rows = rowCounts(column);
    await eachText(column, (text, index) => {
      for (const word of wordsOf(text)) {
        const before = mentions.get(word);
        if (before !== undefined) mentions.set(word, before + (rows[index] ?? 0));
      }
    });
  }
  return mentions;
}
