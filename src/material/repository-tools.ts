import { readFileSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { decode } from "../base/decode.ts";
import { Problem } from "../base/problem.ts";
import { countOf } from "../base/wording.ts";
import type { Tool } from "../models/call.ts";
import { filesUnder, isWithin } from "./repository.ts";

const MOST_FILE_BYTES = 5_000_000;
/** What one call returns, so that a dozen fit in a prompt. */
const MOST_CHARACTERS = 12_000;
const MOST_IN_A_LINE = 500;

/** Where `path` really is, links followed, if that is inside `root`. */
export function pathInside(root: string, path: string): string | undefined {
  try {
    const real = realpathSync.native(resolve(root, path));
    return isWithin(root, real) ? real : undefined;
  } catch {
    return undefined;
  }
}

function found(root: string, path: string): string {
  const real = pathInside(root, path);
  if (real === undefined) throw new Problem(`${path} is not in the repository. Use list to see what is.`);
  return real;
}

/** Gives way once and then reads in one go, since six trips to the thread pool cost more than a source file does. */
export async function readText(root: string, path: string): Promise<string> {
  await setImmediate();
  const real = found(root, path);
  const about = statSync(real);
  if (!about.isFile()) throw new Problem(`${path} is not a file. Use list for a folder.`);
  if (about.size > MOST_FILE_BYTES) throw new Problem(`${path} is over 5 MB, which is too large to read.`);
  try {
    return decode(readFileSync(real));
  } catch {
    throw new Problem(`${path} is not text.`);
  }
}

async function filesAt(root: string, path = "."): Promise<string[]> {
  const real = found(root, path || ".");
  const way = relative(root, real);
  return statSync(real).isDirectory() ? filesUnder(root, way && `${way}/`) : [way];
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

const tool = <Input extends z.ZodObject>(
  name: string,
  description: string,
  input: Input,
  run: (input: z.infer<Input>) => Promise<string>,
): Tool => ({ name, description, input, run: (given) => run(given as z.infer<Input>) });

const MOST_MATCHES = 500;

/** Read-only tools over the folder `root`, which must be a real path. None of them can leave it. */
export const repositoryTools = (root: string): Tool[] => [
  tool(
    "list",
    "Lists the files of the repository, or those under one folder.",
    z.object({ path: z.string().optional() }),
    async ({ path }) => page(await filesAt(root, path), "list one folder"),
  ),
  tool(
    "read",
    "Reads a file, with line numbers, from its start or from a line on.",
    z.object({ path: z.string(), line: z.number().int().optional() }),
    async ({ path, line = 1 }) => {
      const rows = (await readText(root, path)).split(/\r?\n/).map((text, index) => `${index + 1} ${text}`);
      return page(rows.slice(Math.max(line, 1) - 1), "read on from the next line");
    },
  ),
  tool(
    "search",
    "Finds the lines that hold a text, whatever its case. The text is not a pattern.",
    z.object({ text: z.string().min(1), path: z.string().optional() }),
    async ({ text, path }) => {
      const wanted = text.toLowerCase();
      const rows: string[] = [];
      for (const file of await filesAt(root, path)) {
        const content = await readText(root, file).catch(() => "");
        if (!content.toLowerCase().includes(wanted)) continue;
        for (const [index, line] of content.split(/\r?\n/).entries())
          if (line.toLowerCase().includes(wanted)) rows.push(`${file}:${index + 1} ${line.trim()}`);
        if (rows.length > MOST_MATCHES)
          return page([...rows, "[The search stopped here.]"], "search one folder");
      }
      return page(rows, "search one folder");
    },
  ),
];
