import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";
import { z } from "zod";
import { decode } from "../../../base/decode.ts";
import { messageOf, Problem } from "../../../base/problem.ts";
import { shorten } from "../../../base/wording.ts";

const command = z.array(z.string().min(1)).min(1);
const hasId = (words: string[] = []): boolean => words.some((word) => word.includes("{id}"));

const headlessSchema = z
  .strictObject({
    start: command,
    resume: command
      .refine(hasId, "must hold {id}, since a session is resumed by its own id alone")
      .optional(),
    /** Where the answer and the session's id are in its JSON output, as `item.text`. */
    text: z.string().optional(),
    id: z.string().optional(),
  })
  .refine(
    ({ start, resume, id }) => !resume || id || hasId(start),
    "needs `id`, or {id} in `start`, to resume",
  );

const entrySchema = z.strictObject({
  name: z.string().min(1).max(60).optional(),
  icon: z.string().optional(),
  acp: command.optional(),
  headless: headlessSchema.optional(),
  /** A value such as `$NAME` is taken from our own environment. */
  env: z.record(z.string(), z.string()).optional(),
});

const fileSchema = z.strictObject({ agents: z.record(z.string().regex(/^[a-z\d][a-z\d_-]*$/), entrySchema) });

type Entry = z.infer<typeof entrySchema>;
export type Headless = z.infer<typeof headlessSchema>;

/** An outside coding agent, and the commands that start it. */
export interface Agent extends Entry {
  id: string;
  name: string;
  icon: string;
  /** The operator's registry names it. */
  listed: boolean;
}

const BUILT_IN = fileURLToPath(new URL("built-in.toml", import.meta.url));

/** The built-in agents, with the entries of the registry file laid over them key by key. */
export async function readRegistry(path?: string): Promise<Agent[]> {
  const builtIn = await entriesIn(BUILT_IN);
  const own = path === undefined ? new Map<string, Entry>() : await entriesIn(path);
  return [...new Set([...builtIn.keys(), ...own.keys()])].map((id) => {
    const [under, over] = [builtIn.get(id), own.get(id)];
    const entry = { ...under, ...over, env: { ...under?.env, ...over?.env } };
    if (!entry.acp && !entry.headless)
      throw new Problem(`The agent registry gives ${id} no command: add \`acp\` or \`headless\`.`);
    return { name: id, icon: "🤖", ...entry, id, listed: own.has(id) };
  });
}

async function entriesIn(path: string): Promise<Map<string, Entry>> {
  let data: unknown;
  try {
    data = parse(decode(await readFile(path)));
  } catch (error) {
    // A parser's later lines quote the file, which may hold keys.
    const [cause = ""] = messageOf(error).split(/\n|, open '/);
    const { line } = error as { line?: number };
    throw new Problem(
      `The agent registry cannot be read (${shorten(cause, 120)}${line ? `, line ${line}` : ""}). Check its path, and save it as TOML in UTF-8.`,
    );
  }
  const parsed = fileSchema.safeParse(data);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new Problem(
      `The agent registry is wrong at ${issue?.path.join(".") || "its top"}: ${issue?.message}. docs/audits.md shows an entry.`,
    );
  }
  return new Map(
    Object.entries(parsed.data.agents).map(([id, entry]) => [id, anchored(entry, dirname(path))]),
  );
}

/** An agent runs in a copy of the audited code, where `./agent.js` would be that code's own file. */
function anchored(entry: Entry, folder: string): Entry {
  const anchor = (words: string[]): string[] =>
    words.map((word, index) =>
      /^\.\.?[/\\]/.test(word) || (index === 0 && word.includes("/")) ? resolve(folder, word) : word,
    );
  const { acp, headless } = entry;
  return {
    ...entry,
    ...(acp && { acp: anchor(acp) }),
    ...(headless && {
      headless: {
        ...headless,
        start: anchor(headless.start),
        resume: headless.resume && anchor(headless.resume),
      },
    }),
  };
}
