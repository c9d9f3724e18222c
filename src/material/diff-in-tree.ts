import type { CodeFile, CodeLine } from "./diff.ts";
import { notInTree, onDemand, type Tree } from "./tree.ts";

// A tree may hold a file as it was before a diff or as it is after it. Both versions follow from either.

export interface Hunk {
  /** How many lines of the new file come before it. */
  start: number;
  lines: CodeLine[];
}

export function hunksOf({ lines }: CodeFile): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    if (line[0] === "@") hunks.push({ start: line[1], lines: [] });
    else hunks.at(-1)?.lines.push(line);
  }
  // A hunk that leaves no line is headed with the number of the line before it.
  return hunks.map(({ start, lines: own }) => ({
    start: own.some(([sign]) => sign !== "-") ? start - 1 : start,
    lines: own,
  }));
}

const has = ({ change }: CodeFile, word: string): boolean => change.split(", ").includes(word);
export const isNewFile = (file: CodeFile): boolean => has(file, "new file");
const isDeletedFile = (file: CodeFile): boolean => has(file, "deleted");

/** It was there before and still is, and the diff shows only part of it. */
export const isEdited = (file: CodeFile): boolean =>
  file.lines[0]?.[0] === "@" && !isNewFile(file) && !isDeletedFile(file);

const without = (sign: string, lines: CodeLine[]): string[] =>
  lines.filter(([own]) => own !== sign).map(([, , text]) => text);

const bare = (line: string): string => line.replace(/^\ufeff/, "").trimEnd();

/** `lines` with each `from` replaced by its `to`, or nothing if one is not in its place. */
function replaced(
  lines: string[],
  edits: { at: number; from: string[]; to: string[] }[],
): string[] | undefined {
  const pieces: string[][] = [];
  let done = 0;
  for (const { at, from, to } of edits) {
    const fits = from.every((line, index) => bare(lines[at + index] ?? "") === bare(line));
    if (at < done || at > lines.length || !fits) return undefined;
    pieces.push(lines.slice(done, at), to);
    done = at + from.length;
  }
  return [...pieces, lines.slice(done)].flat();
}

/** The lines of a file before and after its diff, if `text` is one of the two. */
export function versionsOf(file: CodeFile, text: string): { before: string[]; after: string[] } | undefined {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  let growth = 0;
  const hunks = hunksOf(file).map(({ start, lines: own }) => {
    const [old, now] = [without("+", own), without("-", own)];
    const oldStart = start - growth;
    growth += now.length - old.length;
    return { start, oldStart, old, now };
  });
  const before = replaced(
    lines,
    hunks.map(({ start, old, now }) => ({ at: start, from: now, to: old })),
  );
  const after = replaced(
    lines,
    hunks.map(({ oldStart, old, now }) => ({ at: oldStart, from: old, to: now })),
  );
  // Where lines come or go at the end of a file both can fit, and the longer side is the better proof.
  if (before && !(after && growth < 0)) return { before, after: lines };
  return after && { before: lines, after };
}

/** The lines of an edited file after its diff, if the tree holds a version that the diff fits. */
export async function linesAfter(
  tree: Tree,
  file: CodeFile,
  oneOfMany?: boolean,
): Promise<string[] | undefined> {
  for (const path of new Set([file.path, file.from ?? file.path])) {
    const text = await tree.read(path, oneOfMany).catch(() => undefined);
    if (text !== undefined) return versionsOf(file, text)?.after;
  }
  return undefined;
}

/** The tree as it is after the diff, whether or not that has been applied to it. */
export function treeAfter(tree: Tree, files: CodeFile[]): Tree {
  const changed = new Map(
    files.filter((file) => file.lines[0]?.[0] === "@" || file.from).map((file) => [file.path, file]),
  );
  const gone = new Set([
    ...files.flatMap(({ change, from }) =>
      from && change.startsWith("renamed") && !changed.has(from) ? from : [],
    ),
    ...[...changed.values()].filter(isDeletedFile).map(({ path }) => path),
  ]);
  return {
    paths: onDemand(async () => {
      const listed = new Set(await tree.paths());
      for (const file of changed.values())
        if (isNewFile(file) || listed.has(file.from ?? "")) listed.add(file.path);
      return [...listed].filter((path) => !gone.has(path)).sort();
    }),
    async read(path, oneOfMany) {
      const file = changed.get(path);
      if (gone.has(path)) throw notInTree(path);
      const lines = file && (isNewFile(file) ? without("-", file.lines) : await linesAfter(tree, file));
      return lines?.join("\n") ?? tree.read(path, oneOfMany);
    },
  };
}
