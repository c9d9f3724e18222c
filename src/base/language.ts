import { AsyncLocalStorage } from "node:async_hooks";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { ENGLISH, type Translations, takeLanguageFrom } from "./catalogue.ts";
import { foldName } from "./names.ts";

/** A `lines.LANGUAGE.json`. Only the one in this folder has `names`, which are what people call the language. */
interface LinesFile {
  names?: string[];
  lines: Translations;
}

const readLines = (file: string | URL): LinesFile => JSON.parse(readFileSync(file, "utf8")) as LinesFile;

let translated: string[] | undefined;

/** The tags of the languages that the host speaks besides English. */
export const translatedLanguages = (): string[] =>
  (translated ??= readdirSync(new URL(".", import.meta.url)).flatMap(
    (file) => /^lines\.([\w-]+)\.json$/.exec(file)?.[1] ?? [],
  ));

/** The translations beside every `lines.ts` under src/, or only those in the given folders. */
export function readTranslations(tag: string, folders = "**"): Translations {
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const files = globSync(`${folders}/lines.${tag}.json`, { cwd, absolute: true });
  return Object.fromEntries(files.flatMap((file) => Object.entries(readLines(file).lines)));
}

/** Script counts and region does not: `es-MX` is `es`, but `zh-TW` is not `zh`. */
function scriptOf(tag: string): string | undefined {
  try {
    const locale = new Intl.Locale(tag.replace("_", "-")).maximize();
    return `${locale.language}-${locale.script}`;
  } catch {
    return undefined;
  }
}

let byName: Map<string | undefined, string> | undefined;

/** Which of the host's languages a name or a tag stands for, such as `中文` or `zh-CN`. */
export function languageCalled(typed: string): string | undefined {
  byName ??= new Map([
    [scriptOf(ENGLISH), ENGLISH],
    [foldName("English"), ENGLISH],
    ...translatedLanguages().flatMap((tag) => {
      const { names = [] } = readLines(new URL(`lines.${tag}.json`, import.meta.url));
      return [scriptOf(tag), ...names.map(foldName)].map((name) => [name, tag] as const);
    }),
  ]);
  return byName.get(foldName(typed)) ?? byName.get(scriptOf(typed));
}

/** The language in which the host answers one who asks for this one. */
export const nearestLanguage = (typed: string | undefined): string =>
  (typed && languageCalled(typed)) || ENGLISH;

const work = new AsyncLocalStorage<{ language: string }>();
takeLanguageFrom({ current: () => work.getStore()?.language ?? ENGLISH, translations: readTranslations });

/** Runs one event, job or request, and all that it sets off, in a language of its own. */
export const inLanguage = <T>(tag: string, run: () => T): T => work.run({ language: tag }, run);

/** The work that `inLanguage` began has found out which language it is to be in. */
export function switchLanguage(tag: string): void {
  const own = work.getStore();
  if (own) own.language = tag;
}
