import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { z } from "zod";
import { foldName } from "../../base/names.ts";

/** What every format's template has. Its id is its file's name. */
export const Named = z.object({ name: z.string(), aliases: z.array(z.string()).default([]) });

interface Templates<T> {
  all: () => T[];
  /** By its id, its name or an alias. */
  called: (typed: string) => T | undefined;
}

/** The TOML files in one folder of parties/, read when they are first asked for. */
export function templatesIn<T extends z.infer<typeof Named>>(
  folderName: string,
  schema: z.ZodType<T>,
): Templates<T & { id: string }> {
  const folder = new URL(`../../../parties/${folderName}/`, import.meta.url);
  let templates: (T & { id: string })[] | undefined;
  const all = (): (T & { id: string })[] =>
    (templates ??= readdirSync(folder)
      .filter((file) => file.endsWith(".toml"))
      .map((file) => ({
        id: file.replace(/\.toml$/, ""),
        ...schema.parse(parse(readFileSync(new URL(file, folder), "utf8"))),
      })));
  return {
    all,
    called: (typed) =>
      all().find(({ id, name, aliases }) => [id, name, ...aliases].map(foldName).includes(foldName(typed))),
  };
}
