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
  /** The same lines in other words, such as a model's translation. One that lacks a placeholder is passed over. */
  reworded: (words: Partial<Record<string, string>>) => Lines<English>;
};

const ENGLISH = "en-GB";

const i18n = createInstance();
// People's words are escaped where they are set into Markdown or HTML, and a line cannot call for another.
void i18n.init({
  lng: ENGLISH,
  initAsync: false,
  resources: {},
  keySeparator: false,
  nsSeparator: false,
  interpolation: { escapeValue: false, nestingPrefix: "\0", nestingSuffix: "\0" },
});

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
 * Call it when the line is said and never at import, since the language can differ from one room to the next.
 */
export function catalogue<const English extends Record<string, string>>(
  name: string,
  english: English,
): Catalogue<English> {
  i18n.addResourceBundle(ENGLISH, name, english);
  const say = (
    key: string,
    values: Record<string, Value> = {},
    words: Partial<Record<string, string>> = {},
  ): string => {
    const replace = Object.fromEntries(Object.entries(values).map(([each, value]) => [each, inert(value)]));
    const count = typeof values.count === "number" ? values.count : undefined;
    const own = words[key];
    const isUsable = own !== undefined && placeholdersIn(own) === placeholdersIn(english[key] ?? "");
    const line = isUsable
      ? i18n.t("", { defaultValue: own, replace })
      : i18n.t(key, { ns: name, count, replace });
    return line.replaceAll(BRACE, "{");
  };
  const reworded =
    (words: Partial<Record<string, string>>) => (key: string, values?: Record<string, Value>) =>
      say(key, values, words);
  return Object.assign(reworded({}), { english, reworded }) as Catalogue<English>;
}
