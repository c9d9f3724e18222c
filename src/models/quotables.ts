import { markdownCode } from "../base/code-span.ts";
import { shorten } from "../base/wording.ts";
import { readDiff } from "../material/diff.ts";

const MOST_LINES = 5000;
const QUOTE_LENGTH = 200;

/** A line that the offline voice can ask about, and the Markdown that quotes it. */
export interface Quotable {
  text: string;
  quote: string;
}

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export function sentencesOf(text: string): Quotable[] {
  return text
    .split(/\n|(?<=[.?!]) (?=\p{Lu})|(?<=[。？！])/u)
    .filter((line) => hasWords(line) && !line.startsWith("```"))
    .slice(0, MOST_LINES)
    .map((line) => shorten(line.replace(/^\s*(#+|[-*>])\s/, ""), QUOTE_LENGTH))
    .map((line) => ({ text: line, quote: `> ${line}` }));
}

/** The lines that a diff in the text adds or, if it adds none, removes. */
export function changedLines(text: string): Quotable[] {
  const all = readDiff(text).flatMap(({ path, lines }) =>
    lines.map(([sign, number, content]) => ({ sign, place: `${path}:${number}`, content })),
  );
  const signed = (wanted: string): typeof all =>
    all.filter(({ sign, content }) => sign === wanted && hasWords(content));
  const added = signed("+");
  return (added.length > 0 ? added : signed("-")).slice(0, MOST_LINES).map(({ sign, place, content }) => {
    const line = shorten(content, QUOTE_LENGTH);
    return {
      text: line,
      quote: `> ${markdownCode(line)} (${sign === "-" ? "removed from " : ""}${markdownCode(place)})`,
    };
  });
}
