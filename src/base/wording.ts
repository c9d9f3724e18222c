import { language } from "./catalogue.ts";

/** Making one costs far more than using it. */
const listFormats = new Map<string, Intl.ListFormat>();

export function listOf(items: string[], type: "conjunction" | "disjunction" = "conjunction"): string {
  const key = `${language()} ${type}`;
  const format = listFormats.get(key) ?? new Intl.ListFormat(language(), { type });
  listFormats.set(key, format);
  return format.format(items);
}

export const countOf = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export const paragraphs = (...blocks: (string | false | undefined)[]): string =>
  blocks.filter(Boolean).join("\n\n");

/** One under another, without the empty ones. */
export const stacked = (...lines: (string | false | undefined)[]): string => lines.filter(Boolean).join("\n");

export const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join("\n");

/** A pattern that matches `text` itself. */
export const literalPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** One line of at most `length` characters, for titles and labels. */
export function shorten(text: string, length: number): string {
  const line = oneLine(text);
  return line.length <= length ? line : `${line.slice(0, length - 1).replace(/[\s\ud800-\udbff]+$/, "")}…`;
}

let segmenter: Intl.Segmenter | undefined;

const RUN_OF_LETTERS = /[\p{L}\p{M}\p{N}]{1,200}/gu;

// The segmenter is slow, and only scripts without spaces need it.
const wordsInRun = (run: string): string[] =>
  /[\u0e00-\u0eff\u2e80-\u9fff]/.test(run)
    ? Array.from(
        (segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" })).segment(run),
        (word) => word.segment,
      )
    : [run];

/** Lower-case words, in any script. */
export const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(RUN_OF_LETTERS) ?? []).flatMap(wordsInRun);

export interface PlacedWord {
  word: string;
  start: number;
  end: number;
}

/** The same words, each with its place in the text. */
export function placedWordsOf(text: string): PlacedWord[] {
  return [...text.matchAll(RUN_OF_LETTERS)].flatMap(({ 0: run, index }) => {
    let end = index;
    return wordsInRun(run).map((word) => ({
      word: word.toLowerCase(),
      start: end,
      end: (end += word.length),
    }));
  });
}

/** A cautious guess: three bytes a token, which also holds for scripts that take a token a character. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);

export function countLines(text: string): number {
  let count = 0;
  for (const lineEnd = /\r\n?|\n/g; lineEnd.test(text);) count++;
  return count;
}

/** Short facts on one line, without the empty ones. */
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");
