import { createInstance } from "i18next";

type Placeholders<Line> = Line extends `${string}{{${infer Inner}}}${infer Rest}`
  ? (Inner extends `${infer Name},${string}` ? Name : Inner) | Placeholders<Rest>
  : never;

type Plural = "_one" | "_other";
type KeyOf<Lines> = keyof Lines extends infer Key
  ? Key extends `${infer Stem}${Plural}`
    ? Stem
    : Key
  : never;

type NamesIn<Lines, Key extends string> =
  | Placeholders<Lines[(Key | `${Key}${Plural}`) & keyof Lines]>
  | (`${Key}_other` extends keyof Lines ? "count" : never);

type Value = string | number | string[];
type ValuesFor<Names extends string> = [Names] extends [never]
  ? []
  : [values: { [Name in Names]: Name extends "count" ? number : Value }];

/** Gives a line by its key. The compiler refuses an unknown key and a missing or spare value. */
export type Lines<English> = <Key extends KeyOf<English> & string>(
  key: Key,
  ...values: ValuesFor<NamesIn<English, Key>>
) => string;

export type Catalogue<English> = Lines<English> & {
  english: English;
  /** The lines in one language, whichever is current. Any of a model's `words` that keep their placeholders come first. */
  inWordsOf: (tag: string, words?: Partial<Record<string, string>>) => Lines<English>;
};

/** Lines by key, for each catalogue by its name. */
export type Translations = Record<string, Record<string, string>>;

interface LanguageSource {
  current: () => string;
  /** Asked once for each language, when its first line is said. */
  translations: (tag: string) => Translations;
}

export const ENGLISH = "en-GB";

let source: LanguageSource = { current: () => ENGLISH, translations: () => ({}) };

/** The bot has a language for each piece of work (`language.ts`), and the web page has one for all. */
export const takeLanguageFrom = (given: LanguageSource): void => void (source = given);

/** The tag of the language that lines, lists and dates are now said in. */
export const language = (): string => source.current();

const i18n = createInstance();
// People's words are escaped where they are set into Markdown or HTML, and a line cannot call for another.
void i18n.init({
  lng: ENGLISH,
  fallbackLng: ENGLISH,
  initAsync: false,
  resources: {},
  keySeparator: false,
  nsSeparator: false,
  interpolation: { escapeValue: false, nestingPrefix: "\0", nestingSuffix: "\0" },
});

const loaded = new Set([ENGLISH]);

function load(tag: string): void {
  if (loaded.has(tag)) return;
  for (const [name, lines] of Object.entries(source.translations(tag))) {
    // Spanish has a form for whole millions, which reads as the usual plural does.
    const many = Object.entries(lines).flatMap(([key, line]) =>
      key.endsWith("_other") ? [[key.replace(/_other$/, "_many"), line] as const] : [],
    );
    i18n.addResourceBundle(tag, name, { ...Object.fromEntries(many), ...lines });
  }
  loaded.add(tag);
}

const placeholdersIn = (line: string): string => [...new Set(line.match(/\{\{.*?\}\}/g))].sort().join();

/** i18next fills in one value after another, so it could take a placeholder in one for the next's. */
const BRACE = "\ue000";
const inert = (value: Value): Value =>
  typeof value === "number"
    ? value
    : Array.isArray(value)
      ? value.map((item) => String(inert(item)))
      : value.replaceAll("{", BRACE);

/**
 * Declares what the host says for one part of the product. `{{name}}` is a value; `{{names, list}}`,
 * `{{names, list(type: disjunction)}}` and `{{count, number}}` format one; `key_one` and `key_other` go by `count`.
 * Its translations are under `name` in the `lines.LANGUAGE.json` files beside it.
 * Call it when the line is said and never at import, since the language can differ from one room to the next.
 */
export function catalogue<const English extends Record<string, string>>(
  name: string,
  english: English,
): Catalogue<English> {
  i18n.addResourceBundle(ENGLISH, name, english);
  const say = (
    lng: string,
    key: string,
    values: Record<string, Value> = {},
    words: Partial<Record<string, string>> = {},
  ): string => {
    load(lng);
    const replace = Object.fromEntries(Object.entries(values).map(([each, value]) => [each, inert(value)]));
    const count = typeof values.count === "number" ? values.count : undefined;
    const own = words[key];
    const isUsable = own !== undefined && placeholdersIn(own) === placeholdersIn(english[key] ?? "");
    const line = isUsable
      ? i18n.t("", { lng, defaultValue: own, replace })
      : i18n.t(key, { lng, ns: name, count, replace });
    return line.replaceAll(BRACE, "{");
  };
  const inWordsOf =
    (tag: string, words?: Partial<Record<string, string>>) => (key: string, values?: Record<string, Value>) =>
      say(tag, key, values, words);
  // A line with no values never changes, and each reading of a message lists dozens of them.
  const fixed = new Map<string, string>();
  function t(key: string, values?: Record<string, Value>): string {
    if (values) return say(language(), key, values);
    const id = `${language()} ${key}`;
    const line = fixed.get(id) ?? say(language(), key);
    fixed.set(id, line);
    return line;
  }
  return Object.assign(t, { english, inWordsOf }) as Catalogue<English>;
}
