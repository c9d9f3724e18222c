import parseDiff from "parse-diff";
import { shorten } from "../base/wording.ts";

const MOST_LINES = 5000;
const QUOTE_LENGTH = 200;

/** A line that the offline voice can ask about, and the Markdown that quotes it. */
export interface Quotable {
  text: string;
  quote: string;
}

export const isDiff = (text: string): boolean => /^@@ -\d+(,\d+)? \+\d+/m.test(text);

/** The changed lines of a diff, or else the sentences of the text. */
export function quotablesOf(text: string): Quotable[] {
  const changes = isDiff(text) ? changedLines(text) : [];
  return changes.length > 0 ? changes : sentencesOf(text);
}

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

function sentencesOf(text: string): Quotable[] {
  return text
    .split(/\n|(?<=[.?!]) (?=\p{Lu})|(?<=[。？！])/u)
    .filter((line) => hasWords(line) && !line.startsWith("```"))
    .slice(0, MOST_LINES)
    .map((line) => shorten(line.replace(/^\s*(#+|[-*>])\s/, ""), QUOTE_LENGTH))
    .map((line) => ({ text: line, quote: `> ${line}` }));
}

function changedLines(diff: string): Quotable[] {
  const changes = parseDiff(diff).flatMap(({ from, to, deleted, chunks }) =>
    chunks
      .flatMap((chunk) => chunk.changes)
      .filter((change) => change.type !== "normal")
      .filter(({ content }) => /^[+-]/.test(content) && hasWords(content))
      .map((change) => ({ ...change, file: (deleted ? from : to) ?? "" })),
  );
  const added = changes.filter(({ type }) => type === "add");
  return (added.length > 0 ? added : changes).slice(0, MOST_LINES).map(({ type, file, ln, content }) => {
    const text = shorten(content.slice(1), QUOTE_LENGTH);
    return {
      text,
      quote: `> ${code(text)} (${type === "del" ? "removed from " : ""}${code(`${file}:${ln}`)})`,
    };
  });
}

function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}
