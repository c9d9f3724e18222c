import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { z } from "zod";
import { ENGLISH, language } from "../../base/catalogue.ts";
import { translatedLanguages } from "../../base/language.ts";
import { foldName } from "../../base/names.ts";

/** What every format's template has. Its id is its file's name. */
export const Named = z.object({ name: z.string(), aliases: z.array(z.string()).default([]) });

interface Templates<T> {
  all: () => T[];
  /** The first that passes in any language. */
  find: (isIt: (template: T) => boolean) => T | undefined;
  /** By its id, its name or an alias. */
  called: (typed: string) => T | undefined;
}

/** Some fields of each template, by its id. */
const Translated = z.object({ lines: z.record(z.string(), z.looseObject({})) });

/**
 * The TOML files in one folder of parties/, read when they are first asked for. They come in the current
 * language, by the folder's `lines.LANGUAGE.json`, and answer to their names in every language.
 */
export function templatesIn<T extends z.infer<typeof Named>>(
  folderName: string,
  schema: z.ZodType<T>,
): Templates<T & { id: string }> {
  const folder = new URL(`../../../parties/${folderName}/`, import.meta.url);
  const textOf = (file: string): string => readFileSync(new URL(file, folder), "utf8");
  const byLanguage = new Map<string, (T & { id: string })[]>();

  function read(tag: string): (T & { id: string })[] {
    const files = readdirSync(folder);
    const own = `lines.${tag}.json`;
    const translated = files.includes(own) ? Translated.parse(JSON.parse(textOf(own))).lines : {};
    return files
      .filter((file) => file.endsWith(".toml"))
      .map((file) => {
        const id = file.replace(/\.toml$/, "");
        return { id, ...schema.parse({ ...parse(textOf(file)), ...translated[id] }) };
      });
  }

  function all(tag = language()): (T & { id: string })[] {
    const templates = byLanguage.get(tag) ?? read(tag);
    byLanguage.set(tag, templates);
    return templates;
  }

  function find(isIt: (template: T & { id: string }) => boolean): (T & { id: string }) | undefined {
    for (const tag of [ENGLISH, ...translatedLanguages()]) {
      const found = all(tag).find(isIt);
      if (found) return all().find(({ id }) => id === found.id);
    }
    return undefined;
  }

  return {
    all,
    find,
    called: (typed) =>
      find(({ id, name, aliases }) => [id, name, ...aliases].map(foldName).includes(foldName(typed))),
  };
}
