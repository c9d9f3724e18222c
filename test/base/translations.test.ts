import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { inLanguage, translatedLanguages } from "../../src/base/language.ts";
import { retroTemplates } from "../../src/features/retro/templates.ts";
import { ROOT } from "../cli/command.ts";

type Lines = Record<string, string>;

const textOf = (file: string) => (existsSync(join(ROOT, file)) ? readFileSync(join(ROOT, file), "utf8") : "");
const fileOf = (file: string) => JSON.parse(textOf(file) || "{}");
const filesLike = (pattern: string) => globSync(pattern, { cwd: ROOT });

/** For each `lines.ts`, its English lines by catalogue. */
const folders = await Promise.all(
  filesLike("src/**/lines.ts").map(async (file) => {
    const module = await import(join(ROOT, file));
    const declared = [...textOf(file).matchAll(/const (\w+) = catalogue\("([^"]+)"/g)];
    const english: Record<string, Lines> = Object.fromEntries(
      declared.map(([, variable, name]) => [name, module[variable].english]),
    );
    return { folder: dirname(file), english };
  }),
);

/** The lines that a language needs: each plural has the forms that its everyday numbers take. */
function neededIn(tag: string, english: Lines): Lines {
  const rules = new Intl.PluralRules(tag);
  const forms = new Set(["other", ...Array.from({ length: 200 }, (_, count) => rules.select(count))]);
  return Object.fromEntries(
    Object.entries(english).flatMap(([key, line]) => {
      const [, stem, form] = /^(.*)_(one|other)$/.exec(key) ?? [];
      if (!stem) return [[key, line]];
      return form === "one"
        ? []
        : [...forms].map((each) => [`${stem}_${each}`, english[`${stem}_${each}`] ?? line]);
    }),
  );
}

const KEPT_AS_THEY_ARE = {
  placeholders: /\{\{.*?\}\}/g,
  commands: /`[^`]+`/g,
  "flags and settings": /--[a-z][a-z-]+|\b[A-Z]+_[A-Z_]+/g,
};
const partsOf = (line: string, pattern: RegExp) => [...new Set(line.match(pattern))].sort().join(" ");

const SOURCE = filesLike("src/**/*.ts").map(textOf).join("\n");
const keysAfter = (pattern: RegExp) => new Set([...SOURCE.matchAll(pattern)].map(([, key]) => key));
const BUTTONS = keysAfter(/\blabel: \w+\("([^"]+)"/g);
const FORM_TITLES = keysAfter(/\blabel: \w+\("([^"]+)"[^\n]*(?:\n[^\n]*)??\s\bask: /g);
const FORM_LABELS = keysAfter(/\bask: \w+\("([^"]+)"/g);

/** The most characters that Slack and Discord both show. */
function limitOf(catalogue: string, key: string): number {
  if (catalogue === "discord" && key.startsWith("about")) return 100;
  if (key === "shortcut") return 32;
  if (FORM_TITLES.has(key) || (catalogue === "slack" && key === "send")) return 24;
  if (FORM_LABELS.has(key)) return 45;
  return BUTTONS.has(key) || /button/i.test(key) ? 75 : Infinity;
}

function faultsIn(tag: string, catalogue: string, english: Lines, given: Lines = {}): string[] {
  const needed = neededIn(tag, english);
  const spare = Object.keys(given).filter((key) => !(key in needed));
  return [
    ...spare.map((key) => `remove "${key}"`),
    ...Object.entries(needed).flatMap(([key, original]) => {
      const line = given[key];
      if (!line) return `add "${key}", a translation of ${JSON.stringify(original)}`;
      const changed = Object.entries(KEPT_AS_THEY_ARE)
        .filter(([, pattern]) => partsOf(line, pattern) !== partsOf(original, pattern))
        .map(
          ([name, pattern]) => `give "${key}" exactly these ${name}: ${partsOf(original, pattern) || "none"}`,
        );
      const limit = limitOf(catalogue, key);
      const isTooLong = line.replace(KEPT_AS_THEY_ARE.placeholders, "00").length > limit;
      return isTooLong ? [...changed, `shorten "${key}" to ${limit} characters`] : changed;
    }),
  ];
}

test("each kind of fault in a translation is named", () => {
  const english = {
    a: "Say `end`, {{name}}.",
    n_one: "One",
    n_other: "{{count}}",
    "zone.form": "Zone",
    "zone.button": "Set",
  };
  const given = {
    a: "Di `fin`, {{nombre}}.",
    n_other: "{{count}}",
    "zone.form": "x".repeat(46),
    "zone.button": "x".repeat(25),
    b: "?",
  };
  expect(faultsIn("es", "dates", english, given)).toEqual([
    'remove "b"',
    'give "a" exactly these placeholders: {{name}}',
    'give "a" exactly these commands: `end`',
    'add "n_one", a translation of "One"',
    'shorten "zone.form" to 45 characters',
    'shorten "zone.button" to 24 characters',
  ]);
  expect(translatedLanguages()).toEqual(expect.arrayContaining(["es", "zh"]));
});

describe.each(translatedLanguages())("%s", (tag) => {
  test("every line is translated", () => {
    const faults = folders.flatMap(({ folder, english }) => {
      const file = `${folder}/lines.${tag}.json`;
      const { note, lines = {} } = fileOf(file);
      return [
        ...(note ? [] : [`${file}: add a "note" that says who wrote it`]),
        ...Object.keys({ ...english, ...lines }).flatMap((name) =>
          faultsIn(tag, name, english[name] ?? {}, lines[name]).map(
            (fault) => `${file}, in lines.${name}: ${fault}`,
          ),
        ),
      ];
    });
    expect(faults).toEqual([]);
  });

  test("all that people are shown of the built-in cards is translated", () => {
    const { lines = {} } = fileOf(`parties/lines.${tag}.json`);
    const cards = filesLike("parties/**/*.{toml,md}").map(textOf).join("\n");
    const shown = [...cards.matchAll(/^(?:title|description)(?: = "|: )(.*?)"?$|^scene = """\n([^.]+\.)/gm)];
    expect(Object.keys(lines).sort()).toEqual(
      [...new Set(shown.map(([, words, scene]) => words ?? scene))].sort(),
    );
  });

  test("every template is translated", () => {
    const faults = filesLike("parties/{retros,meetings}/*.toml").flatMap((toml) => {
      const file = `${dirname(toml)}/lines.${tag}.json`;
      const [, id] = /([^/]+)\.toml$/.exec(toml)!;
      const [english, given = {}] = [parse(textOf(toml)), fileOf(file).lines?.[id]];
      const sizeOf = (value: unknown) => (Array.isArray(value) ? value.length : typeof value);
      return ["name", "form", "columns"]
        .filter((field) => sizeOf(english[field]) !== sizeOf(given[field]))
        .map((field) => `${file}: translate all of "${field}" in lines.${id}`);
    });
    expect(faults).toEqual([]);
    // Reading them checks each form's label against its limit.
    expect(inLanguage(tag, retroTemplates)).toHaveLength(retroTemplates().length);
  });
});
