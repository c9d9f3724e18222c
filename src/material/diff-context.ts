import { estimateTokens } from "../base/wording.ts";
import { type Hunk, hunksOf, isEdited, linesAfter } from "./diff-in-tree.ts";
import type { CodeFile, CodeLine } from "./diff.ts";
import type { Tree } from "./tree.ts";

/** Lines on each side of a hunk, widest first. */
const WIDTHS = [Infinity, 200, 100, 50, 20, 8];
/** With more edited files than this, a tree is told that many reads are coming. */
const FEW_FILES = 8;

export interface Widened {
  files: CodeFile[];
  /** The edited files that the tree lacks, or holds in a version that the diff does not fit. */
  unmatched: string[];
}

/** Gives each edited file the unchanged lines around its hunks: all of them where `tokens` allow, else a window. */
export async function withContext(files: CodeFile[], tree: Tree, tokens: number): Promise<Widened> {
  const edited = files.filter(isEdited);
  const read = (file: CodeFile): Promise<string[] | undefined> =>
    linesAfter(tree, file, edited.length > FEW_FILES);

  // Only sizes are kept from the first reading, since all the files together may be far more than is shown.
  const costs = new Map<CodeFile, number[]>();
  const measure = async (file: CodeFile): Promise<void> => {
    const lines = await read(file);
    if (lines)
      costs.set(
        file,
        WIDTHS.map((width) => tokensOf(linesAround(hunksOf(file), lines, width))),
      );
  };
  for (let at = 0; at < edited.length; at += FEW_FILES)
    await Promise.all(edited.slice(at, at + FEW_FILES).map(measure));

  const widths = widthsWithin(costs, tokens);
  const widened: CodeFile[] = [];
  for (const file of files) {
    const width = widths.get(file);
    const lines = width === undefined ? undefined : await read(file);
    widened.push(width && lines ? { ...file, around: linesAround(hunksOf(file), lines, width) } : file);
  }
  return { files: widened, unmatched: edited.filter((file) => !costs.has(file)).map(({ path }) => path) };
}

export const tokensOf = (lines: CodeLine[]): number =>
  lines.reduce((sum, [, number, text]) => sum + estimateTokens(`${number}  ${text}\n`), 0);

/** Widens every file a step at a time, the cheapest first, so that no large file starves the others. */
function widthsWithin(costs: Map<CodeFile, number[]>, tokens: number): Map<CodeFile, number> {
  const widths = new Map<CodeFile, number>();
  const spent = new Map<CodeFile, number>();
  let left = tokens;
  for (const [step, width] of [...WIDTHS.entries()].reverse()) {
    const extras = [...costs].map(([file, cost]) => ({
      file,
      extra: (cost[step] ?? 0) - (spent.get(file) ?? 0),
    }));
    for (const { file, extra } of extras.sort((a, b) => a.extra - b.extra)) {
      if (extra > left) break;
      left -= extra;
      spent.set(file, (spent.get(file) ?? 0) + extra);
      widths.set(file, width);
    }
  }
  return widths;
}

const endOf = ({ start, lines }: Hunk): number => start + lines.filter(([sign]) => sign !== "-").length;

function linesAround(hunks: Hunk[], lines: string[], width: number): CodeLine[] {
  const around: CodeLine[] = [];
  let at = 0;
  const takeUpTo = (end: number): void => {
    for (; at < Math.min(end, lines.length); at++) around.push([" ", at + 1, lines[at] ?? ""]);
  };
  for (const [index, hunk] of hunks.entries()) {
    at = Math.max(at, hunk.start - width);
    takeUpTo(hunk.start);
    at = endOf(hunk);
    takeUpTo(Math.min(at + width, hunks[index + 1]?.start ?? Infinity));
  }
  return around;
}

/** The file as reviewers read it: its hunks among the lines around them, with `@` only where lines are left out. */
export function inContext(file: CodeFile): CodeFile {
  const { around } = file;
  if (!around?.length) return file;
  const lines: CodeLine[] = [];
  let [taken, shownTo] = [0, 0];
  function goTo(start: number): void {
    if (start > shownTo) lines.push(["@", start + 1, ""]);
  }
  function takeUpTo(end: number): void {
    for (let line; (line = around?.[taken]) && line[1] <= end; taken++) {
      goTo(line[1] - 1);
      lines.push(line);
      shownTo = line[1];
    }
  }
  for (const hunk of hunksOf(file)) {
    takeUpTo(hunk.start);
    goTo(hunk.start);
    for (const line of hunk.lines) lines.push(line);
    shownTo = endOf(hunk);
  }
  takeUpTo(Infinity);
  return { ...file, lines, around: undefined };
}
