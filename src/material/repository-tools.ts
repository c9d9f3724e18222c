import { posix } from "node:path";
import { z } from "zod";
import { unlessAborted } from "../base/unless-aborted.ts";
import { countOf } from "../base/wording.ts";
import type { Tool } from "../models/call.ts";
import { MOST_MATCHES, searchTree } from "./tree-search.ts";
import { notInTree, type Tree } from "./tree.ts";

/** What one call returns, so that a dozen fit in a prompt. */
const MOST_CHARACTERS = 12_000;
const MOST_IN_A_LINE = 500;

/** A path as a tree lists it. */
export const treePath = (path: string): string => posix.normalize(path.trim()).replace(/\/$/, "") || ".";

/** Picks the files in a folder, or the one file of that name. Throws if there is none. */
async function filterFor(tree: Tree, path = "."): Promise<(file: string) => boolean> {
  const named = treePath(path);
  if (named === ".") return () => true;
  const covers = (file: string): boolean => file === named || file.startsWith(`${named}/`);
  if (!(await tree.paths()).some(covers)) throw notInTree(path);
  return covers;
}

function page(rows: string[], hint: string): string {
  const shown: string[] = [];
  let size = 0;
  for (const row of rows) {
    const cut =
      row.length > MOST_IN_A_LINE ? `${row.slice(0, MOST_IN_A_LINE).replace(/[\ud800-\udbff]$/, "")}…` : row;
    size += cut.length + 1;
    if (size > MOST_CHARACTERS)
      return [...shown, `[${countOf(rows.length - shown.length, "more line")}: ${hint}.]`].join("\n");
    shown.push(cut);
  }
  return shown.join("\n") || "Nothing.";
}

/** Read-only tools over a tree. None of them can reach what it does not list. */
export function repositoryTools(tree: Tree, signal = new AbortController().signal): Tool[] {
  const tool = <Input extends z.ZodObject>(
    name: string,
    description: string,
    input: Input,
    run: (input: z.infer<Input>) => Promise<string>,
  ): Tool => ({
    name,
    description,
    input,
    run: (given) => unlessAborted(run(given as z.infer<Input>), signal),
  });

  return [
    tool(
      "list",
      "Lists the files of the repository, or those under one folder.",
      z.object({ path: z.string().optional() }),
      async ({ path }) => page((await tree.paths()).filter(await filterFor(tree, path)), "list one folder"),
    ),
    tool(
      "read",
      "Reads a file, with line numbers, from its start or from a line on.",
      z.object({ path: z.string(), line: z.number().int().optional() }),
      async ({ path, line = 1 }) => {
        const lines = (await tree.read(treePath(path))).split(/\r?\n/);
        const rows = lines.map((text, index) => `${index + 1} ${text}`);
        return page(rows.slice(Math.max(line, 1) - 1), "read on from the next line");
      },
    ),
    tool(
      "search",
      "Finds the lines that hold a text, whatever its case. The text is not a pattern.",
      z.object({ text: z.string().min(1).max(MOST_IN_A_LINE), path: z.string().optional() }),
      async ({ text, path }) => {
        const { rows, missed } = await searchTree(tree, text, await filterFor(tree, path));
        const gaps = missed > 0 ? [`[${countOf(missed, "file")} could not be searched.]`] : [];
        const end = rows.length > MOST_MATCHES ? ["[The search stopped here.]"] : [];
        return page([...gaps, ...rows, ...end], "search one folder");
      },
    ),
  ];
}
