import { z } from "zod";
import type { CodeFile, CodeLine } from "./diff.ts";

export interface Citation {
  file: string;
  line: number;
  quote: string;
}

/** Where a quote really is. */
export const Location = z.object({
  file: z.string(),
  line: z.number(),
  lastLine: z.number(),
  /** It is among the removed lines, so the numbers are the old ones. */
  removed: z.boolean(),
  link: z.string().optional(),
});
export type Location = z.infer<typeof Location>;

/** One side of a file's diff as a single string, so that a quote may span lines. */
interface Side {
  file: CodeFile;
  removed: boolean;
  lines: CodeLine[];
  text: string;
  /** Where each line starts in `text`. */
  starts: number[];
}

// Models re-indent and re-wrap what they quote, so spacing is the one thing that need not match.
export const squeeze = (text: string): string => text.replace(/\s+/g, "");

/** Finds a quote in the file that it is cited from, at the occurrence nearest to the cited line. */
export function quoteFinder(files: CodeFile[]): (citation: Citation) => Location | undefined {
  const indexed = new Map<CodeFile, Side[]>();
  const sides = (file: CodeFile): Side[] => {
    if (!indexed.has(file)) indexed.set(file, sidesOf(file));
    return indexed.get(file) ?? [];
  };
  return ({ file, line, quote }) => {
    const cited = filesNamed(files, file).flatMap(sides);
    for (const variant of variantsOf(quote)) {
      const found = cited.flatMap((side) => nearestIn(side, variant, line) ?? []);
      const [best] = found.sort(
        (a, b) => Number(a.removed) - Number(b.removed) || Math.abs(a.line - line) - Math.abs(b.line - line),
      );
      if (best) return best;
    }
    return undefined;
  };
}

function filesNamed(files: CodeFile[], name: string): CodeFile[] {
  const exact = files.filter(({ path }) => path === name);
  const bare = name.trim().replace(/^([ab]|\.)?\//, "");
  return exact.length > 0 ? exact : files.filter(({ path }) => `/${path}`.endsWith(`/${bare}`));
}

/** `...` or `…`, bare, in brackets or as a comment, where a model left something out. */
const ELISION = /(?:\/\/|#|\/\*|\[)?(?:\.{3,}|…)(?:\*\/|\])?/;

/**
 * The quote as it stands, then without the numbers, signs, backticks or escapes that may have been copied
 * with it, then each of those as the pieces between its elisions.
 */
function variantsOf(quote: string): string[][] {
  const copies = [quote, quote.replace(/^(\d+ )?[-+ ]/gm, ""), quote.trim().replace(/^`(.*)`$/s, "$1")];
  const whole = [...new Set(copies.flatMap((copy) => [copy, copy.replaceAll("<\\", "<")]).map(squeeze))];
  const elided = whole
    .filter((text) => ELISION.test(text))
    .map((text) => text.split(ELISION).filter(Boolean));
  // Nearly any file holds a brace or a letter, so those prove nothing.
  return [...whole.map((text) => [text]), ...elided].filter((pieces) =>
    pieces.some(({ length }) => length >= 3),
  );
}

/** The code as it is now, as it was, and as the diff interleaves the two. */
function sidesOf(file: CodeFile): Side[] {
  const hidden = file.lines.some(([sign]) => sign === "-") ? ["-", "+", ""] : ["-"];
  return hidden.map((without) => {
    const lines = file.lines.filter(([sign]) => sign !== without);
    // No quote holds a space, so none can reach across the gap between two hunks.
    const texts = lines.map(([sign, , text]) => (sign === "@" ? " " : squeeze(text)));
    let length = 0;
    const starts = texts.map((text) => (length += text.length) - text.length);
    return { file, removed: without === "+", lines, text: texts.join(""), starts };
  });
}

function nearestIn(side: Side, [head = "", ...rest]: string[], near: number): Location | undefined {
  const { text } = side;
  const lineAt = (offset: number, from: number): number => {
    while ((side.starts[from + 1] ?? Infinity) <= offset) from++;
    return from;
  };
  // The first piece must end by here, if the others are to follow it in order.
  const latestEnd = rest.reduceRight(
    (end, piece) => (end < piece.length ? -1 : text.lastIndexOf(piece, end - piece.length)),
    text.length,
  );
  let best: { at: number; first: number; gap: number } | undefined;
  let first = 0;
  for (
    let at = text.indexOf(head);
    at >= 0 && at + head.length <= latestEnd;
    at = text.indexOf(head, at + head.length)
  ) {
    first = lineAt(at, first);
    const gap = Math.abs((side.lines[first]?.[1] ?? 0) - near);
    if (!best || gap < best.gap) best = { at, first, gap };
  }
  if (!best) return undefined;
  const end = rest.reduce((from, piece) => text.indexOf(piece, from) + piece.length, best.at + head.length);
  const quoted = side.lines
    .slice(best.first, lineAt(end - 1, best.first) + 1)
    .filter(([sign]) => sign !== "@");
  const removed = side.removed || !quoted.some(([sign]) => sign !== "-");
  const numbers = quoted.filter(([sign]) => (sign === "-") === removed).map(([, number]) => number);
  const [line] = numbers;
  if (line === undefined) return undefined;
  const link = side.file.link && `${side.file.link}${removed ? "L" : "R"}${line}`;
  return { file: side.file.path, line, lastLine: numbers.at(-1) ?? line, removed, link };
}
