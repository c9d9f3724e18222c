import { setImmediate } from "node:timers/promises";
import { filterOf, mayHold, type TextFilter } from "./text-filter.ts";
import { type Tree, Unreachable } from "./tree.ts";

export const MOST_MATCHES = 500;
const FILES_BETWEEN_PAUSES = 200;

export interface Matches {
  /** `file:line text`, in the order of the files. More than `MOST_MATCHES` means that some are left out. */
  rows: string[];
  /** How many files could not be had. */
  missed: number;
}

interface Search {
  /** In lower case. */
  wanted: string;
  covers(path: string): boolean;
  mayBeIn(filter: TextFilter): boolean;
  /** The place in the list of files at which it joined the pass. */
  start: number;
  left: number;
  /** Those before its start, and those from there on. */
  rows: [string[], string[]];
  missed: number;
  end(matches: Matches): void;
}

interface Pass {
  searches: Set<Search>;
  next: number;
}

/** Reviewers search side by side, so one pass goes round the files, and each search stays for one lap. */
const passes = new WeakMap<Tree, Pass>();
/** For each file that a search has read, by its place in the list. Later searches read only the files that may match. */
const filters = new WeakMap<Tree, (TextFilter | undefined)[]>();

/** Finds the lines that hold `text`, whatever its case, in the files that `covers` picks. */
export async function searchTree(tree: Tree, text: string, covers: Search["covers"]): Promise<Matches> {
  const paths = await tree.paths();
  return new Promise((end) => {
    const running = passes.get(tree);
    const pass = running ?? { searches: new Set<Search>(), next: 0 };
    const wanted = text.toLowerCase();
    const { next: start } = pass;
    const mayBeIn = mayHold(wanted);
    pass.searches.add({ wanted, covers, mayBeIn, start, left: paths.length, rows: [[], []], missed: 0, end });
    if (running) return;
    passes.set(tree, pass);
    void goRound(tree, paths, pass);
  });
}

async function goRound(tree: Tree, paths: string[], pass: Pass): Promise<void> {
  const known = filters.get(tree) ?? Array.from(paths, (): TextFilter | undefined => undefined);
  filters.set(tree, known);
  while (pass.searches.size > 0) {
    const at = pass.next;
    const path = paths[at] ?? "";
    const searches = [...pass.searches];
    pass.next = (at + 1) % paths.length;
    const rowsOf = ({ rows, start }: Search): string[] => rows[at < start ? 0 : 1];
    const mayMatch = (search: Search): boolean => !known[at] || search.mayBeIn(known[at]);
    const wanting = searches.filter(
      (search) => mayMatch(search) && rowsOf(search).length <= MOST_MATCHES && search.covers(path),
    );
    try {
      if (wanting.length > 0) {
        const content = await tree.read(path, true);
        const lowered = content.toLowerCase();
        known[at] ??= filterOf(lowered);
        for (const search of wanting)
          if (mayMatch(search) && lowered.includes(search.wanted))
            addMatches(rowsOf(search), path, content, search.wanted);
      }
    } catch (error) {
      if (error instanceof Unreachable) for (const search of wanting) search.missed++;
    }
    for (const search of searches) {
      if (--search.left > 0) continue;
      pass.searches.delete(search);
      search.end({ rows: search.rows.flat().slice(0, MOST_MATCHES + 1), missed: search.missed });
    }
    if (at % FILES_BETWEEN_PAUSES === 0) await setImmediate();
  }
  passes.delete(tree);
}

function addMatches(rows: string[], path: string, content: string, wanted: string): void {
  for (const [index, line] of content.split(/\r?\n/).entries())
    if (rows.length <= MOST_MATCHES && line.toLowerCase().includes(wanted))
      rows.push(`${path}:${index + 1} ${line.trim()}`);
}
